package dev.cudafit.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Ran;
import dev.cudafit.testing.Real;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** nvrtc 13 comes first in search order, and 12, which the programs' natives need, further down. */
@Tag("real")
class UnchangedProgramsTest {
    private static final String JCUDA = """
            import jcuda.nvrtc.*;
            public class Program { public static void main(String[] a) {
                nvrtcProgram program = new nvrtcProgram();
                JNvrtc.nvrtcCreateProgram(program, "__global__ void k() {}", null, 0, null, null);
                System.out.println("compiled " + JNvrtc.nvrtcCompileProgram(program, 0, null));
            } }
            """;
    private static final String JAVACPP = """
            import org.bytedeco.javacpp.*;
            import static org.bytedeco.cuda.global.nvrtc.*;
            public class Program { public static void main(String[] a) {
                var program = new org.bytedeco.cuda.nvrtc._nvrtcProgram();
                nvrtcCreateProgram(program, new BytePointer("__global__ void k() {}"), (BytePointer) null, 0, (PointerPointer) null, (PointerPointer) null);
                System.out.println("compiled " + nvrtcCompileProgram(program, 0, (PointerPointer) null));
            } }
            """;

    @TempDir
    Path folder;

    private String classPath(String binding) throws IOException {
        String cuda = "12.9-9.10-1.5.12";
        List<Path> jars = binding.equals("jcuda")
                ? List.of(
                        Real.jar("org.jcuda", "jcuda", "12.6.0", ""),
                        Real.jar("org.jcuda", "jcuda-natives", "12.6.0", "linux-x86_64"))
                : List.of(
                        Real.jar("org.bytedeco", "javacpp", "1.5.12", ""),
                        Real.jar("org.bytedeco", "javacpp", "1.5.12", "linux-x86_64"),
                        Real.jar("org.bytedeco", "cuda", cuda, ""),
                        Real.jar("org.bytedeco", "cuda", cuda, "linux-x86_64"));
        String classPath = Stream.concat(Stream.of(folder.resolve("classes")), jars.stream())
                .map(String::valueOf)
                .collect(joining(":"));
        Ran.run(
                        Children.java(17).resolveSibling("javac"),
                        "-cp",
                        classPath,
                        Fixtures.write(
                                folder.resolve("classes/Program.java"), binding.equals("jcuda") ? JCUDA : JAVACPP))
                .orFail();
        return classPath;
    }

    /** JavaCPP's binding links to libcuda, for which the stub stands in. JCuda gets no driver at all. */
    private Map<String, Object> variables(String binding) throws IOException {
        Path driver = Files.createDirectories(folder.resolve("driver"));
        if (binding.equals("javacpp")) {
            Files.createSymbolicLink(
                    driver.resolve("libcuda.so.1"),
                    Real.conda("cuda-driver-dev_linux-64=12.9.79")
                            .resolve("targets/x86_64-linux/lib/stubs/libcuda.so"));
        }
        return Map.of(
                "CONDA_PREFIX",
                Real.conda("cuda-nvrtc=13.0.88"),
                "CUDA_HOME",
                GuardedLoadTest.toolkit(),
                "LD_LIBRARY_PATH",
                driver);
    }

    @ParameterizedTest
    @CsvSource({"jcuda, 17", "jcuda, 25", "javacpp, 17", "javacpp, 25"})
    void failAloneAndCompileUnderTheAgentAndExec(String binding, int feature) throws IOException {
        Map<String, Object> variables = variables(binding);
        String classPath = classPath(binding);
        Path java = Children.java(feature);
        String home = "-Duser.home=" + folder;

        assertThat(Children.run(variables, java, home, "-cp", classPath, "Program")
                        .err())
                .contains("UnsatisfiedLinkError");
        assertThat(Children.run(variables, java, home, "-javaagent:" + Children.agent(), "-cp", classPath, "Program")
                        .orFail())
                .isEqualTo("compiled 0\n");
        assertThat(Children.run(
                                variables,
                                java,
                                "-jar",
                                Children.cli(),
                                "exec",
                                "--",
                                java,
                                home,
                                "-cp",
                                classPath,
                                "Program")
                        .orFail())
                .isEqualTo("compiled 0\n");
    }

    @Test
    void theAgentStopsAProgramThatCannotWorkAndSaysWhy() throws IOException {
        Ran ran = Children.run(
                Map.of("CUDAFIT_PIN_NVRTC", Real.conda("cuda-nvrtc=13.0.88").resolve("lib")),
                Children.java(17),
                "-javaagent:" + Children.agent(),
                "-cp",
                classPath("jcuda"),
                "Program");

        assertThat(ran.status()).isEqualTo(1);
        assertThat(ran.err())
                .contains("it is libnvrtc.so.13, not libnvrtc.so.12")
                .doesNotContain("\tat ");
    }

    @Test
    void theAgentHasNoClassThatAnApplicationCouldHaveToo() throws IOException {
        try (ZipFile jar = new ZipFile(Children.agent().toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .isNotEmpty()
                    .allMatch(name -> name.startsWith("dev/cudafit/agent/"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void execPassesOnStatusAndSignals(boolean usesLauncher) throws Exception {
        List<Object> cudafit = usesLauncher
                ? List.of(Fixtures.CHECKOUT.resolve("cudafit"))
                : List.of(Children.java(17), "-jar", Children.cli());
        Function<String, ProcessBuilder> exec = script -> Children.builder(
                Map.of("CUDA_HOME", GuardedLoadTest.toolkit()),
                Stream.concat(cudafit.stream(), Stream.of("exec", "nvrtc", "--", "sh", "-c", script))
                        .toArray());
        assertThat(Ran.run(exec.apply("test -e \"$LD_LIBRARY_PATH/libnvrtc.so\" && exit 42"))
                        .status())
                .isEqualTo(42);

        Process process = exec.apply("trap 'exit 7' TERM; echo ready; for i in $(seq 300); do sleep 0.1; done")
                .start();
        assertThat(process.inputReader().readLine()).isEqualTo("ready");
        process.toHandle().destroy();
        assertThat(process.waitFor()).isEqualTo(7);
    }

    /** The nvrtc 13.0 wheel has no run path, so it does not find its own builtins; a copy without conda's stands for it. */
    @Test
    void theExampleCompilesAndLinks() throws IOException {
        Path lib = Files.createDirectories(folder.resolve("site-packages/nvidia/cuda_nvrtc/lib"));
        for (String name : List.of("libnvrtc.so.12", "libnvrtc-builtins.so.12.9")) {
            String bytes =
                    Files.readString(GuardedLoadTest.toolkit().resolve("lib").resolve(name), ISO_8859_1);
            Files.writeString(lib.resolve(name), bytes.replace("$ORIGIN", "/absent"), ISO_8859_1);
        }
        Ran ran = Children.run(
                Map.of("PYTHONPATH", folder.resolve("site-packages"), "CUDA_HOME", GuardedLoadTest.toolkit()),
                Children.java(25),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                Children.library(),
                "dev.cudafit.examples.CompileAndLink");

        assertThat(ran.orFail()).contains("nvrtc 12.9.86 at " + lib, "bytes of LTO IR", "made a cubin of");
    }
}
