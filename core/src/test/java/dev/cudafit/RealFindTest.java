package dev.cudafit;

import static dev.cudafit.testing.Checks.host;
import static dev.cudafit.testing.Checks.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.result.ComponentKind;
import dev.cudafit.result.CudaComponent;
import dev.cudafit.testing.Ran;
import dev.cudafit.testing.Real;
import dev.cudafit.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("real")
class RealFindTest {
    private static final String PEER = """
            import sys
            from cuda import pathfinder as p
            find = {
                "LIB": lambda name: p.load_nvidia_dynamic_lib(name).abs_path,
                "HEADERS": p.find_nvidia_header_directory,
                "STATIC": p.find_static_lib,
                "BITCODE": p.find_bitcode_lib,
                "BINARY": p.find_nvidia_binary_utility,
            }
            for wanted in sys.argv[1:]:
                kind, name = wanted.split(":")
                print(find[kind](name))
            """;

    @TempDir
    Path folder;

    @Test
    void agreesWithPathfinderOnACondaPrefix() throws IOException {
        Path prefix = Real.condaWithDependencies(
                "python=3.12",
                "cuda-pathfinder=1.4.3",
                "cuda-nvcc-impl=12.9.86",
                "cuda-nvrtc-dev=12.9.86",
                "libnvjitlink-dev=12.9.86");
        List<String> wanted = List.of(
                "LIB:cudart",
                "LIB:nvrtc",
                "LIB:nvJitLink",
                "LIB:nvvm",
                "HEADERS:cudart",
                "HEADERS:cccl",
                "HEADERS:nvrtc",
                "HEADERS:nvjitlink",
                "HEADERS:nvcc",
                "STATIC:cudadevrt",
                "BITCODE:device",
                "BINARY:nvcc",
                "BINARY:nvlink",
                "BINARY:fatbinary");
        ProcessBuilder peer =
                new ProcessBuilder(Stream.concat(Stream.of(prefix + "/bin/python", "-c", PEER), wanted.stream())
                        .toList());
        peer.environment().put("CONDA_PREFIX", prefix.toString());
        List<String> theirs = Ran.run(peer).orFail().lines().toList();
        Host host = host("CONDA_PREFIX=" + prefix);

        for (int i = 0; i < wanted.size(); i++) {
            String[] parts = wanted.get(i).split(":", -1);
            CudaComponent ours = host.scope()
                    .search(ComponentKind.valueOf(parts[0]), parts[1])
                    .found()
                    .orElseThrow();
            assertThat(ours.path().toRealPath())
                    .as(wanted.get(i))
                    .isEqualTo(Path.of(theirs.get(i)).toRealPath());
            assertThat(ours.toolkit()).as(wanted.get(i)).contains("12.9");
        }
        assertThat(outcome(host.with(Target.of("580.178.04", "H100")).doctor())).isEqualTo("compatible");
    }

    /** Copied under its SONAME to a folder with nothing else, a library has only its bytes to tell. */
    @ParameterizedTest
    @CsvSource({
        "cuda-cudart_linux-64=12.9.79, targets/x86_64-linux/lib/libcudart.so.12, 12.9, 12.9",
        "cuda-nvrtc=12.9.86, lib/libnvrtc.so.12, 12.9.86, 12.9",
        "libcublas=12.1.3.1, lib/libcublas.so.12, ,",
        "libnvjitlink=12.0.76, lib/libnvJitLink.so.12, 12.0.76, 12.0",
        "libcublas=12.4.5.8, lib/libcublasLt.so.12, 12.4.5, 12.4",
        "libcusparse=12.6.3.3, lib/libcusparse.so.12, 12.6.3, 13.0",
        "libcufft=12.0.0.61, lib/libcufft.so.12, 12.0.0, 13.0",
        "cudatoolkit=11.8.0, lib/libcurand.so.10, 10.3.0, 11.8"
    })
    void identifiesALoneLibrary(String component, String path, String version, String toolkit) throws IOException {
        Path original = Real.conda(component).resolve(path);
        Files.copy(original, folder.resolve(original.getFileName()));
        CudaComponent found = host().withInstallation(folder)
                .scope()
                .library(original.getFileName().toString());

        assertThat(found.version()).isEqualTo(Optional.ofNullable(version));
        assertThat(found.toolkit()).isEqualTo(Optional.ofNullable(toolkit));
    }

    @Test
    void tellsTheRealStubFromARealLibcuda() throws IOException {
        Tree tree = new Tree(folder).healthy("580.178.04", "NVIDIA H200").set("LD_LIBRARY_PATH", "/x");
        Path copy = Files.createDirectories(tree.path("/x")).resolve("libcuda.so.1");

        Files.copy(
                Real.conda("cuda-driver-dev_linux-64=12.9.79").resolve("targets/x86_64-linux/lib/stubs/libcuda.so"),
                copy);
        assertThat(outcome(tree.doctor())).isEqualTo("incompatible driver-stub 34");

        try (Stream<Path> files = Files.walk(Real.conda("cuda-compat-impl=575.57.08"))) {
            Files.copy(
                    files.filter(file -> file.endsWith("libcuda.so.1"))
                            .findFirst()
                            .orElseThrow(),
                    copy,
                    StandardCopyOption.REPLACE_EXISTING);
        }
        assertThat(outcome(tree.doctor())).isEqualTo("incompatible compat-stale 803");
    }
}
