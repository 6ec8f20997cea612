"""Starts cudafit from its wheel, as dist/src/bin/cudafit does from the archive, which gives the reasons for Java's options.

Every import costs each start some milliseconds, so the modules that few runs need are imported where they are used.
"""

from __future__ import annotations

import locale
import os
import sys

HOME = os.path.dirname(os.path.abspath(__file__))
JAVA = os.path.join(HOME, "java", "bin", "java.exe" if sys.platform == "win32" else "java")
JAR = os.path.join(HOME, "lib", "cudafit.jar")
JAVA_VARIABLES = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "_JAVA_LAUNCHER_DEBUG")
QUIET = ["-XX:-UsePerfData", "-Xlog:disable", "-XX:+DisplayVMOutputToStderr"]

BAD_INPUT = 2
NOT_FOUND = 127
# A supervised JVM adds this to cudafit's status, which tells it from the JVM's own.
STATUS_OFFSET = 100


class Failure(Exception):
    """Its arguments are the message and the help."""


def is_tool_environment() -> bool:
    """Whether pipx or uv made the environment only to run cudafit."""
    receipts = ("pipx_metadata.json", "uv-receipt.toml")
    in_uv_cache = os.path.basename(os.path.dirname(os.path.realpath(sys.prefix))).startswith("archive-v")
    return in_uv_cache or any(os.path.exists(os.path.join(sys.prefix, name)) for name in receipts)


def with_environment_to_judge(variables: dict[str, str]) -> dict[str, str]:
    """The one that cudafit is installed in counts as active, unless it is a tool's."""
    if is_tool_environment():
        own = os.path.realpath(os.path.dirname(sys.executable))
        folders = variables.get("PATH", "").split(os.pathsep)
        return variables | {"PATH": os.pathsep.join(one for one in folders if os.path.realpath(one) != own)}
    if sys.prefix != sys.base_prefix:
        return variables | {"VIRTUAL_ENV": sys.prefix}
    if os.path.isdir(os.path.join(sys.prefix, "conda-meta")):
        return {name: value for name, value in variables.items() if name != "VIRTUAL_ENV"} | {"CONDA_PREFIX": sys.prefix}
    return variables


def variables_for_java() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if name not in JAVA_VARIABLES}
    # In the C locale, or in one that is not installed, Java loses every letter of a file name beyond ASCII.
    try:
        has_letters = locale.setlocale(locale.LC_ALL, "") not in ("C", "POSIX")
    except locale.Error:
        has_letters = False
    if sys.platform == "linux" and not has_letters:
        variables["LC_ALL"] = "C.UTF-8"
    return with_environment_to_judge(variables)


def own_properties() -> list[str]:
    """Of the options that are meant for the user's applications, those that concern cudafit."""
    given = " ".join(os.environ.get(name, "") for name in JAVA_VARIABLES)
    if "-D" not in given:
        return []
    import re

    options = (re.sub("[\"']", "", one) for one in re.findall(r"""(?:[^\s"']|"[^"]*"|'[^']*')+""", given))
    return [one for one in options if one.startswith(("-Dcudafit.pin.", "-Djava.io.tmpdir="))]


def is_limited() -> bool:
    """Whether a limit of ulimit may starve the JVM."""
    if sys.platform == "win32":
        return False
    import resource

    enough = {resource.RLIMIT_AS: 1 << 62, resource.RLIMIT_DATA: 1 << 62, resource.RLIMIT_NOFILE: 100, resource.RLIMIT_NPROC: 1000}
    return any(0 <= resource.getrlimit(kind)[0] < least for kind, least in enough.items())


def cache_folder() -> str | None:
    if os.environ.get("CUDAFIT_CACHE_DIR"):
        return os.environ["CUDAFIT_CACHE_DIR"]
    for name, below in ("XDG_CACHE_HOME", "cudafit"), ("HOME", ".cache/cudafit"):
        if os.path.isabs(os.environ.get(name, "")):
            return os.path.join(os.environ[name], below)
    return None


def stamp(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"


def class_archive(variables: dict[str, str]) -> list[str]:
    """The option that halves start-up. The second run makes the archive, so that a single run in a container does not pay for it."""
    cache = cache_folder()
    if cache is None or sys.platform != "linux":
        return []
    folder = os.path.join(cache, "classes")
    try:
        # The JVM notices a changed jar too late, so each installation has an archive of its own, whose stamp is in its record.
        archive = os.path.join(folder, stamp(JAR))
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.lstat(folder)
        if status.st_uid != os.geteuid() or status.st_mode & 0o022:
            return []
        with open(archive + ".record", "a+", encoding="ascii", errors="replace") as record:
            record.seek(0)
            known = record.read()
            if known and (not os.path.exists(archive) or known != stamp(archive)):
                train(archive, variables)
            state = stamp(archive) if known else "seen"
            if state != known:
                record.truncate(0)
                record.write(state)
        return [f"-XX:AOTCache={archive}"] if known and os.path.getsize(archive) else []
    except OSError:
        return []


def train(archive: str, variables: dict[str, str]) -> None:
    """If it fails, as on a Java before 25, it leaves an empty file, so that no run tries again. The archives of a few other installations stay."""
    import subprocess

    fresh = f"{archive}.{os.getpid()}"
    command = [JAVA, *QUIET, "-XX:+UseSerialGC", "-Xmn32m", f"-XX:AOTCacheOutput={fresh}", "-cp", JAR]
    # With a record of what was compiled, each command would begin by compiling what all the others need.
    command += ["-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTRecordTraining"]
    arguments = ["dev.cudafit.cli.ClassArchiveTraining", os.path.join(HOME, "samples"), JAVA, JAR]
    null = subprocess.DEVNULL
    failed = subprocess.run(command + arguments, env=variables, stdin=null, stdout=null, stderr=null, check=False).returncode
    with open(fresh, "wb" if failed else "ab") as made:
        os.fsync(made.fileno())
    os.replace(fresh, archive)
    for old in sorted(os.scandir(os.path.dirname(archive)), key=lambda entry: entry.stat().st_mtime)[:-8]:
        os.remove(old)


def is_long_log(argument: str) -> bool:
    """The optimising compiler begins to pay for itself at about 16 MB."""
    return os.path.isfile(argument) and os.path.getsize(argument) > 16_000_000


def is_image(argument: str) -> bool:
    """Any tar over 200 MB counts as one."""
    path = argument if os.path.exists(argument) else argument.partition(":")[0]
    if argument.startswith("docker://") or os.path.isfile(os.path.join(path, "oci-layout")):
        return True
    return (".tar" in path or path.endswith(".tgz")) and os.path.isfile(path) and os.path.getsize(path) > 200_000_000


def options_for(arguments: list[str], given: str, limited: bool) -> list[str]:
    command = arguments[0] if arguments else ""
    options = [*QUIET, *own_properties(), "-Djdk.util.zip.disableZip64ExtraFieldValidation=true"]
    if not any(one.startswith("-XX:+Use") and one.endswith("GC") for one in given.split()):
        options.append("-XX:+UseSerialGC")
    if not any(word in given for word in ("-Xms", "-Xmn", "-Xmx", "HeapSize", "NewSize", "RAM")):
        options += ["-Xmx320m", "-Xmn96m"] if command == "fleet" else ["-Xmn32m"]
    if limited:
        options += ["-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=48m", "-XX:InitialRAMPercentage=0"]
        options += ["-XX:+SuppressFatalErrorMessage", "-XX:-CreateCoredumpOnCrash"]
    if command == "check" and any(map(is_image, arguments)):
        # Only the optimising compiler uses the processor's instructions for SHA-256. All else is kept from it, and is not profiled.
        options += [f"-XX:Tier4{kind}Threshold=5000000" for kind in ("Invocation", "MinInvocation", "Compile", "BackEdge")]
        options += ["-XX:CompileCommand=quiet", "-XX:CompileCommand=CompileThresholdScaling,sun.security.provider.*::*,0.002"]
        options += ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockDiagnosticVMOptions", "-XX:TypeProfileLevel=0"]
        options += [f"-XX:-C1Profile{kind}" for kind in ("Calls", "VirtualCalls", "InlinedCalls", "Branches", "Checkcasts")]
    elif command != "fleet" and not (command == "explain" and any(map(is_long_log, [*arguments[1:], "/dev/stdin"]))):
        # Java's thresholds are meant for two compilers. The quick one alone should start early, and inline little.
        options += ["-XX:TieredStopAtLevel=1", "-XX:C1MaxInlineSize=20", "-XX:C1MaxInlineLevel=3"]
        options += ["-XX:Tier3InvocationThreshold=100", "-XX:Tier3MinInvocationThreshold=10", "-XX:Tier3CompileThreshold=500"]
        options += ["-XX:Tier3BackEdgeThreshold=1000", "-XX:Tier0InvokeNotifyFreqLog=5", "-XX:Tier0BackedgeNotifyFreqLog=7"]
    if command != "fleet":
        options.append("-Djdk.reflect.useNativeAccessorOnly=true")
    return options


def supervise(options: list[str], arguments: list[str], variables: dict[str, str]) -> int:
    """A JVM that cannot start ends with 1 and writes to standard output, so cudafit gets descriptor 9 for its own."""
    import subprocess

    properties = [f"-Dcudafit.supervisor={os.getpid()}", f"-Dcudafit.supervisor.terminal={os.isatty(0) and os.isatty(1)}"]
    reading, writing = os.pipe()

    def hand_over() -> None:
        os.set_inheritable(os.dup2(writing, 9), True)

    command = [JAVA, *options, *properties, "-jar", JAR, *arguments]
    with subprocess.Popen(command, env=variables, stdout=2, close_fds=False, preexec_fn=hand_over) as java:  # noqa: PLW1509 - This process has one thread.
        os.close(writing)
        with open(reading, "rb") as pipe:
            output = pipe.read()
    if not STATUS_OFFSET <= java.returncode <= STATUS_OFFSET + 3:
        raise Failure(
            f"Java stopped before cudafit had an answer (status {java.returncode})",
            'check CUDAFIT_JAVA_OPTS, and the limits that "ulimit -a" shows',
        )
    try:
        with open(1, "wb", closefd=False) as out:
            out.write(output)
    except OSError as error:
        raise Failure("cannot write to standard output", str(error)) from error
    return java.returncode - STATUS_OFFSET


def run_on_windows(options: list[str], arguments: list[str], variables: dict[str, str]) -> int:
    import subprocess

    if os.environ.get("CUDAFIT_JAVA_OPTS") and subprocess.run([JAVA, *options, "-version"], env=variables, capture_output=True, check=False).returncode:
        raise Failure("Java does not start with the options in CUDAFIT_JAVA_OPTS", "correct it, or unset it")
    # Java starts the command of exec itself there, and gives it these back.
    saved = {f"_cudafit_{name}": os.environ[name] for name in JAVA_VARIABLES if name in os.environ}
    return subprocess.run([JAVA, *options, "-jar", JAR, *arguments], env=variables | saved, check=False).returncode


def restore_signals() -> None:
    """Python ignores these, and a program that takes its place would go on doing so."""
    import signal

    for name in "SIGPIPE", "SIGXFSZ":
        signal.signal(getattr(signal, name), signal.SIG_DFL)


def run_exec(options: list[str], arguments: list[str], variables: dict[str, str]) -> int:
    """Java only works out the variables. The command then takes this process's place, and so gets its signals."""
    import json
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        plan = os.path.join(folder, "plan.json")
        status = supervise([*options, f"-Dcudafit.script={plan}"], arguments, variables)
        if status or not os.path.exists(plan):
            return status
        with open(plan, encoding="utf-8") as text:
            changes = json.load(text).get("environment", {})
    command = arguments[arguments.index("--") + 1 :]
    restore_signals()
    try:
        os.execvpe(command[0], command, dict(os.environ) | changes)
    except OSError as error:
        print(f"error: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
    return NOT_FOUND


def launch(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    given = os.environ.get("CUDAFIT_JAVA_OPTS", "")
    limited = is_limited()
    variables = variables_for_java() | ({"MALLOC_ARENA_MAX": "1"} if limited else {})
    has_own_archive = any(word in given for word in ("-Xshare", "Archive", "AOT"))
    options = [*options_for(arguments, given, limited), *([] if limited or has_own_archive else class_archive(variables)), *given.split()]
    try:
        if sys.platform == "win32":
            return run_on_windows(options, arguments, variables)
        if command == "exec":
            return run_exec(options, arguments, variables)
        if given or limited or sys.stdout is None:
            return supervise(options, arguments, variables)
        os.execve(JAVA, [JAVA, *options, "-jar", JAR, *arguments], variables)
    except OSError as error:
        raise Failure(f"the Java in {HOME} cannot be run: {error.strerror}", "install cudafit again") from error


def main() -> int:
    arguments = sys.argv[1:]
    try:
        return launch(arguments)
    except KeyboardInterrupt:
        return 130
    except Failure as failure:
        import json

        message, advice = failure.args
        print(f"error: {message}\n  {advice}", file=sys.stderr)
        if "--json" in arguments[: arguments.index("--") if "--" in arguments else None]:
            print(json.dumps({"schema": 1, "verdict": "unknown", "answers": {}, "findings": [], "errors": [{"message": message}]}))
        return BAD_INPUT


if __name__ == "__main__":
    sys.exit(main())
