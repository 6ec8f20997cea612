package dev.cudafit.cli;

import static java.util.Comparator.reverseOrder;

import dev.cudafit.CudaFit;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Runs the common commands once, so that the launcher can archive the classes that they load and link. */
final class ClassArchiveTraining {
    /** Enough to reach the rules for wheels, siblings, companions and frameworks. */
    private static final List<String> LIBRARIES = List.of(
            "nvidia/cu13/lib/libcudart.so.13",
            "nvidia/cu13/lib/libcublas.so.13",
            "nvidia/cu13/lib/libcublasLt.so.13",
            "nvidia/cu13/lib/libnvrtc.so.13",
            "nvidia/cu13/lib/libnvrtc-builtins.so.13.0",
            "nvidia/cu13/lib/libnvJitLink.so.13",
            "nvidia/cudnn/lib/libcudnn.so.9",
            "nvidia/cudnn/lib/libcudnn_ops.so.9",
            "torch/lib/libtorch_cuda.so",
            "torch/lib/libtorch_global_deps.so",
            "torch/_C.so",
            "triton/backends/nvidia/bin/ptxas");

    /** Common files need these, and the made-up ones do not. */
    private static final List<String> UNREACHED = List.of(
            "dev.cudafit.base.zstd.Zstd",
            "dev.cudafit.base.zstd.Bits",
            "dev.cudafit.base.zstd.Huffman",
            "java.util.jar.JarVerifier");

    private ClassArchiveTraining() {}

    /** The arguments are the samples folder, then other files to examine. */
    public static void main(String[] files) throws IOException, ClassNotFoundException {
        for (String name : UNREACHED) {
            Class.forName(name);
        }
        Path scratch = Files.createTempDirectory("cudafit");
        try {
            rehearse(scratch, files[0], "\0" + String.join("\0", files));
        } finally {
            try (Stream<Path> made = Files.walk(scratch)) {
                made.sorted(reverseOrder()).forEach(path -> path.toFile().delete());
            }
        }
        // Main.main asks this first, and one class from outside the archive costs opening the jar.
        var unused = Supervisor.ofProcess();
        // Ending this way loads classes too.
        System.exit(0);
    }

    private static void rehearse(Path scratch, String samples, String files) throws IOException {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("VIRTUAL_ENV", scratch.toString());
        environment.put("CUDAFIT_CACHE_DIR", scratch.resolve("cache").toString());
        // One of Java's own libraries stands in for each of NVIDIA's.
        Path standIn = Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("jsig"));
        byte[] library = Files.exists(standIn) ? Files.readAllBytes(standIn) : new byte[0];
        installWheels(scratch.resolve("lib/python3.12/site-packages"), library);
        Files.writeString(scratch.resolve("pyvenv.cfg"), "home = /usr/bin\nversion = 3.12.3\n");
        Files.writeString(Files.createDirectory(scratch.resolve("bin")).resolve("pip"), "#!/usr/bin/python3\n");
        Path lock = Files.writeString(scratch.resolve("uv.lock"), """
requires-python = ">=3.10"
[[package]]
name = "app"
source = { virtual = "." }
dependencies = [{ name = "torch", marker = "sys_platform == 'linux'" }]
[[package]]
name = "torch"
version = "2.14.1"
""");
        Path environmentFile =
                Files.writeString(scratch.resolve("environment.yml"), "dependencies:\n- pytorch\n- pip: [jax]\n");
        Path jar = writeJar(scratch.resolve("app.jar"), library, Path.of(samples, "saxpy.fatbin"));
        String paths = files;
        // Another has a run path, and links to libraries that are not the system's.
        Path linking = standIn.resolveSibling(System.mapLibraryName("nio"));
        paths += Files.exists(linking) ? "\0" + linking : "";
        for (String command : List.of(
                "doctor",
                "doctor\0--snapshot\0" + samples + "/machine.json",
                "find\0cudart",
                "explain\0CUDA error: no kernel image is available for execution on the device",
                "inspect" + paths,
                "inspect\0--deep" + paths,
                "check" + paths,
                // With other classes it would load ASM, which is compiled for a Java too old to be archived.
                "inspect\0" + jar,
                "check\0--driver=535\0--gpu=H100\0" + jar,
                "check\0--on=T4@535\0--on=V100@580\0" + lock + "\0" + environmentFile,
                "recommend\0torch\0--on=V100@535",
                "check\0" + scratch,
                "check\0--driver=580\0--gpu=H100\0" + scratch,
                "check\0--driver=535\0--gpu=T4\0" + scratch,
                "check\0--driver=580\0--gpu=H100\0" + samples + "/saxpy.fatbin",
                "check\0--driver=535\0--gpu=H100" + paths)) {
            for (String form : List.of(command, command + "\0--json")) {
                Main.run(CudaFit.host().withEnvironment(environment), Terminal.ofProcess(), form.split("\0", -1));
            }
        }
    }

    /** The entries are padded, since only large ones are cached. */
    private static Path writeJar(Path jar, byte[] library, Path fatbin) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar), Charset.forName("IBM437"))) {
            for (byte[] contents : List.of(library, Files.readAllBytes(fatbin))) {
                out.putNextEntry(new ZipEntry("ai/onnxruntime/native/lib" + contents.length + ".so"));
                out.write(Arrays.copyOf(contents, 4 << 20));
            }
            out.putNextEntry(new ZipEntry("ai/onnxruntime/OnnxRuntime.class"));
        }
        return jar;
    }

    private static void installWheels(Path sitePackages, byte[] contents) throws IOException {
        Files.writeString(Files.createDirectories(sitePackages).resolve("hook.pth"), "import site\n");
        for (String library : LIBRARIES) {
            Files.createDirectories(sitePackages.resolve(library).getParent());
            Files.write(sitePackages.resolve(library), contents);
        }
        for (String wheel : List.of("nvidia_cublas-13.1.0.3", "torch-2.14.1+cu130", "triton-3.8.0")) {
            Path metadata = Files.createDirectories(sitePackages.resolve(wheel + ".dist-info"));
            String[] release = wheel.split("-", 2);
            Files.write(
                    metadata.resolve("RECORD"),
                    LIBRARIES.stream()
                            .filter(library -> wheel.startsWith(library.substring(0, library.indexOf('/'))))
                            .map(library -> library + ",,")
                            .toList());
            Files.write(
                    metadata.resolve("METADATA"),
                    List.of(
                            "Name: " + release[0],
                            "Version: " + release[1],
                            "Requires-Dist: nvidia-cublas[all]==13.1.*; sys_platform == 'linux' or extra == 'cuda'",
                            "Requires-Dist: triton~=3.8.0",
                            "Requires-Dist: nvidia-cudnn-cu13>=9"));
        }
    }
}
