#!/usr/bin/env python3
"""Times cudafit beside its peers, and at ten times the work. Everything is a whole process on a warm page cache.

Usage: bench/speed.py [python] [lock] [inspect] [jar] [classes] [doctor] [load] [explain] [scale]   With no argument, all of them.

It needs JDK 25, Maven, micromamba, nvcc, unzip and GNU time. The first run fetches the peers and the files to examine
(about 8 GB) into $CUDAFIT_TEST_CACHE/bench.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
CUDAFIT = CHECKOUT / "cudafit"
CACHE = Path(os.environ.get("CUDAFIT_TEST_CACHE", Path.home() / ".cache/cudafit-tests")) / "bench"
TARGET = ["--driver", "580", "--gpu", "H100"]

DOZEN = [
    f"nvidia-{name}"
    for name in "cublas cuda-cupti cuda-nvrtc cuda-runtime cudnn-cu13 cufft cufile curand cusolver cusparse "
    "nvjitlink nvtx".split()
]
TORCH = [
    *DOZEN,
    *"nvidia-cusparselt-cu13 nvidia-nccl-cu13 nvidia-nvshmem-cu13 cuda-toolkit torch==2.14.1 torchvision==0.29.1 triton==3.8.0".split(),
    *"filelock typing-extensions sympy mpmath networkx jinja2 markupsafe fsspec numpy pillow".split(),
]

# Loading is pathfinder's only public way to find a library.
FIND_ALL = """
import contextlib
from cuda import pathfinder
from cuda.pathfinder._dynamic_libs.descriptor_catalog import DESCRIPTOR_CATALOG
from cuda.pathfinder._headers.header_descriptor_catalog import HEADER_DESCRIPTOR_CATALOG

for library in DESCRIPTOR_CATALOG:
    with contextlib.suppress(RuntimeError):
        pathfinder.load_nvidia_dynamic_lib(library.name)
for headers in HEADER_DESCRIPTOR_CATALOG:
    pathfinder.find_nvidia_header_directory(headers.name)
"""

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:7.3f} s {self.megabytes:5.0f} MB"


def run(command: Command) -> Cost:
    """GNU time reports the memory, since a child of this process would begin with Python's own peak."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.monotonic()
        child = subprocess.run(
            ["time", "-q", "-f", "%M", "-o", peak.name, *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        seconds = time.monotonic() - start
        # Statuses 1 and 3 are verdicts. A run that failed would be fast for the wrong reason.
        if child.returncode not in (0, 1, 3) or b"Traceback" in child.stderr or b"Exception" in child.stderr:
            sys.exit(f"error: {command[0]} ended with status {child.returncode}\n{child.stderr.decode()}")
        return Cost(seconds, int(peak.read()) / 1000)


def race(runs: int, *commands: Command) -> list[Cost]:
    """Medians, after one run to warm up. The commands take turns, so that a busy spell slows them alike."""
    rounds = [[run(command) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds)
    ]


def show(work: str, ours: Cost, peer: str, theirs: Cost) -> None:
    print(f"{work:42} {ours}   {peer:22} {theirs}   ratio {ours.seconds / theirs.seconds:.3g}", flush=True)


def fetched(name: str, fetch: Callable[[Path], list[Command]]) -> Path:
    folder = CACHE / name
    if not (folder / "whole").exists():
        shutil.rmtree(folder, ignore_errors=True)
        for command in fetch(folder):
            subprocess.run(command, check=True, stdout=sys.stderr)
        (folder / "whole").touch()
    return folder


def environment(name: str, wheels: list[str]) -> Path:
    return fetched(
        name,
        lambda folder: [
            [sys.executable, "-m", "venv", folder],
            [folder / "bin/pip", "install", "-q", "--no-deps", "cuda-pathfinder", *wheels],
        ],
    )


def java_home() -> Path:
    return Path(os.environ.get("CUDAFIT_JAVA_HOME") or sorted(Path("/usr/lib/jvm").glob("*25*"))[0])


def python(scratch: Path) -> None:
    venv = environment("torch", TORCH)
    first = ["env", "CUDAFIT_CACHE_DIR=/dev/null", CUDAFIT, "check", venv, *TARGET]
    again = ["env", f"CUDAFIT_CACHE_DIR={scratch}", *first[2:]]
    machines = [f"--on={gpu}@{driver}" for gpu in ("T4", "A100", "L4", "H100", "B200") for driver in (535, 550, 570, 580)]
    ours, kept, twenty, theirs = race(15, first, again, [*first[:5], *machines], [venv / "bin/python", "-c", "import torch"])
    show("a first check of the PyTorch environment", ours, "import torch", theirs)
    show("the same again", kept, "import torch", theirs)
    show("a first check on 20 machines", twenty, "on one", ours)


def lock(scratch: Path) -> None:
    """Each package has as many wheels as those of a real lock do, which is most of its bytes."""

    def uv_lock(count: int) -> Command:
        wheel = '{ url = "https://example.org/%s/a-1.0-cp313-cp313-manylinux_2_28_x86_64.whl", hash = "sha256:%s", size = 1 },\n'
        packages = [("torch", "2.14.1"), *((f"package{index}", "1.0") for index in range(count - 1))]
        needs = [f'{{ name = "{name}", marker = "python_version >= \'3.{9 + len(name) % 4}\'" }},\n' for name, _ in packages]
        text = f'requires-python = ">=3.10"\n[[package]]\nname = "app"\nsource = {{ virtual = "." }}\ndependencies = [{"".join(needs)}]\n'
        for index, (name, version) in enumerate(packages):
            text += f'[[package]]\nname = "{name}"\nversion = "{version}"\ndependencies = [{"".join(needs[index + 1 : index + 4])}]\n'
            text += f"wheels = [{wheel % ('f' * 64, '0' * 64) * 12}]\n"
        file = scratch / f"{count}.uv.lock"
        file.write_text(text)
        return [CUDAFIT, "check", file, "--on", "T4@535", "--on", "H100@580"]

    usual, large = race(9, uv_lock(500), uv_lock(5000))
    show("a uv.lock of 5,000 packages", large, "500", usual)


def inspect(_scratch: Path) -> None:
    create = "micromamba create -q -y -c conda-forge --override-channels --no-deps cuda-cuobjdump=13.2.51 -p".split()
    cuobjdump = fetched("cuobjdump", lambda folder: [[*create, folder]]) / "bin/cuobjdump"
    files = sorted(file for file in (environment("torch", TORCH) / "lib").rglob("*.so*") if not file.is_symlink())
    print(f"{len(files)} libraries, {sum(file.stat().st_size for file in files) / 1e9:.1f} GB")
    # cuobjdump takes one file at a time, and fails on one with no GPU code.
    dump = ["sh", "-c", 'for file; do "$0" -lelf -lptx "$file" || true; done', cuobjdump, *files]
    read, headers, deep = race(
        9, ["cat", *files], [CUDAFIT, "inspect", "--json", *files], [CUDAFIT, "inspect", "--deep", "--json", *files]
    )
    show("inspect", headers, "cuobjdump", race(1, dump)[0])
    show("inspect --deep", deep, "cat", read)


def jar(scratch: Path) -> None:
    copy = ["mvn", "-q", "dependency:copy", "-Dartifact=com.microsoft.onnxruntime:onnxruntime_gpu:1.22.0"]
    file = next(fetched("onnxruntime", lambda folder: [[*copy, f"-DoutputDirectory={folder}"]]).glob("*.jar"))
    check = [CUDAFIT, "check", file, *TARGET]
    unzip, cold, cached = race(
        3,
        ["unzip", "-p", file, "*/linux-x64/*.so"],
        ["env", "CUDAFIT_CACHE_DIR=/dev/null", *check],
        ["env", f"CUDAFIT_CACHE_DIR={scratch}", *check],
    )
    show("check of ONNX Runtime's jar", cold, "unzip -p", unzip)
    show("the same, cached", cached, "unzip -p", unzip)


def classes(scratch: Path) -> None:
    """The classes are the JDK's own, under other folders, with one that calls JCuda."""
    artifacts = "org.jcuda:jcuda:12.6.0", "org.jcuda:jcuda-natives:12.6.0:jar:linux-x86_64"
    jars = fetched("jcuda", lambda folder: [["mvn", "-q", "dependency:copy", f"-Dartifact={one}", f"-DoutputDirectory={folder}"] for one in artifacts])
    bindings = sorted(jars.glob("*.jar"))
    (scratch / "App.java").write_text("class App { int version = jcuda.runtime.JCuda.cudaRuntimeGetVersion(new int[1]); }")
    subprocess.run(["javac", "-cp", jars / "jcuda-12.6.0.jar", scratch / "App.java"], check=True)
    subprocess.run([java_home() / "bin/jimage", "extract", "--dir", scratch / "jdk", java_home() / "lib/modules"], check=True)
    files = sorted((scratch / "jdk").rglob("*.class"))

    def application(count: int) -> Command:
        for part in range(count // 5000):
            with zipfile.ZipFile(scratch / f"{count}-{part}.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for index in range(part * 5000, (part + 1) * 5000):
                    archive.write(files[index % len(files)], f"app/Class{index}.class")
        return [CUDAFIT, "check", scratch / "App.class", *scratch.glob(f"{count}-*.jar"), *bindings, *TARGET]

    alone, usual, large = race(3, [CUDAFIT, "check", *bindings, *TARGET], application(50_000), application(500_000))
    show("an application of 50,000 classes", usual, "its natives alone", alone)
    show("one of 500,000", large, "50,000", usual)


def doctor(scratch: Path) -> None:
    for label, venv in ("a dozen wheels", environment("dozen", DOZEN)), ("PyTorch", environment("torch", TORCH)):
        active = ["env", f"VIRTUAL_ENV={venv}"]
        ours, kept, theirs = race(
            15,
            [*active, "CUDAFIT_CACHE_DIR=/dev/null", CUDAFIT, "doctor"],
            [*active, f"CUDAFIT_CACHE_DIR={scratch}", CUDAFIT, "doctor"],
            [*active, venv / "bin/python", "-c", FIND_ALL],
        )
        show(f"doctor, {label}", ours, "pathfinder, all", theirs)
        show("the same again", kept, "pathfinder, all", theirs)


def load(scratch: Path) -> None:
    build = ["mvn", "-q", "-pl", "cli,examples", "-am", "-Dlint.skip", "-Dmaven.test.skip", "package"]
    subprocess.run(build, cwd=CHECKOUT, check=True, stdout=sys.stderr)
    # The command's jar holds core and its dependencies.
    jars = [CHECKOUT / "cli/target/cudafit.jar"]
    for module in "runtime", "driver", "examples":
        built = (CHECKOUT / module).glob("target/cudafit-*.jar")
        jars += [file for file in built if not file.stem.endswith(("-sources", "-javadoc"))]
    java = [java_home() / "bin/java", "--enable-native-access=ALL-UNNAMED", "-cp", os.pathsep.join(map(str, jars))]
    venv = environment("dozen", DOZEN)
    active = ["env", f"VIRTUAL_ENV={venv}"]
    theirs, planned, first = race(
        25,
        [*active, venv / "bin/python", "-c", "from cuda import pathfinder; pathfinder.load_nvidia_dynamic_lib('nvrtc')"],
        [*active, f"CUDAFIT_CACHE_DIR={scratch}", *java, "dev.cudafit.examples.LoadNvrtc"],
        [*active, "CUDAFIT_CACHE_DIR=/dev/null", *java, "dev.cudafit.examples.LoadNvrtc"],
    )
    show("guarded load of nvrtc", planned, "pathfinder, unguarded", theirs)
    show("the same, with no plan cached", first, "pathfinder, unguarded", theirs)


def explain(scratch: Path) -> None:
    ordinary = "2026-01-05 10:15:02,113 INFO [worker-3] step 4120: loss 0.4312, 913 samples/s on cuda:0\n"
    near = "CUDA error no kernel image is cannot open shared libcudart.so driver version is undefined symbol \n"
    for label, line in ("ordinary lines", ordinary), ("one line", ordinary.strip()), ("near matches", near):
        logs = [scratch / f"{size}.log" for size in (5, 50)]
        for log in logs:
            log.write_text(line * (int(log.stem) * 1_000_000 // len(line)) + "\nCUDA error: out of memory\n")
        small, large = race(1, *([CUDAFIT, "explain", log] for log in logs))
        show(f"explain, 50 MB of {label}", large, "5 MB", small)


def scale(scratch: Path) -> None:
    wheels = next(environment("dozen", DOZEN).glob("lib/*/site-packages/nvidia/cu13"))
    library = scratch / "libsaxpy.so"
    options = ["-shared", "-Xcompiler=-fPIC", "-cudart=none"]
    subprocess.run(["nvcc", *options, "-o", library, CHECKOUT / "samples/saxpy.cu"], check=True)

    def files(folder: Path, count: int) -> Command:
        for index in range(count):
            shutil.copy(library, folder / f"lib{index}.so")
        return [CUDAFIT, "check", folder, *TARGET]

    def failures(folder: Path, count: int) -> Command:
        """Each file has a finding, and a fix of its own to try."""
        return [*files(folder, count)[:3], "--driver", "580", "--gpu", "V100"]

    def inspected(folder: Path, count: int) -> Command:
        files(folder, count)
        return [CUDAFIT, "inspect", folder]

    functions = [f"f{index}" for index in range(200)]
    common, plugin = scratch / "libcommon.so", scratch / "plugin.so"
    gcc = ["gcc", "-shared", "-fPIC", f"-L{scratch}", "-Wl,-rpath,$ORIGIN", "-x", "c", "-", "-o"]
    subprocess.run([*gcc, common], input="".join(f"void {name}() {{}}" for name in functions), text=True, check=True)
    calls = "".join(f"void {name}(); void use_{name}() {{ {name}(); }}" for name in functions)
    subprocess.run([*gcc, plugin, "-lcommon"], input=calls, text=True, check=True)

    def plugins(folder: Path, count: int) -> Command:
        shutil.copy(common, folder)
        for index in range(count):
            shutil.copy(plugin, folder / f"plugin{index}.so")
        return [CUDAFIT, "check", folder, "--root", "/", *TARGET]

    def entries(folder: Path, count: int) -> Command:
        with zipfile.ZipFile(folder / "app.jar", "w", zipfile.ZIP_DEFLATED) as archive:
            for index in range(count):
                archive.writestr(f"app/Class{index}.class", bytes(500))
                if index % 100 == 0:
                    archive.write(library, f"native/lib{index}.so")
        return [CUDAFIT, "check", folder / "app.jar", *TARGET]

    def installations(folder: Path, count: int) -> Command:
        for index in range(count):
            shutil.copytree(wheels / "lib", folder / f"usr/local/cuda-13.{index}/lib64", copy_function=os.link)
        return [CUDAFIT, "doctor", "-v", "--root", folder]

    for make, usual in (files, 1000), (failures, 1000), (inspected, 1000), (plugins, 300), (entries, 50_000), (installations, 5):
        small, large = race(3, *(make(Path(tempfile.mkdtemp(dir=scratch)), count) for count in (usual, 10 * usual)))
        show(f"{10 * usual:,} {make.__name__}", large, f"{usual:,}", small)


def main() -> None:
    benchmarks = {benchmark.__name__: benchmark for benchmark in (python, lock, inspect, jar, classes, doctor, load, explain, scale)}
    names = sys.argv[1:] or list(benchmarks)
    if not benchmarks.keys() >= set(names):
        sys.exit(__doc__)
    CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run([CUDAFIT, "--version"], check=True)
    for name in names:
        # Beside the wheels, so that hard links can reach them.
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            benchmarks[name](Path(scratch))


if __name__ == "__main__":
    main()
