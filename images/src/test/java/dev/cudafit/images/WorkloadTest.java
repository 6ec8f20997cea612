package dev.cudafit.images;

import static dev.cudafit.testing.Checks.finding;
import static dev.cudafit.testing.Checks.outcome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.Report;
import dev.cudafit.result.NotExamined;
import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fatbins;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Tree;
import dev.cudafit.testing.Venv;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which parts of an image count. */
class WorkloadTest extends OnImages {
    private Tree tree;

    @BeforeEach
    void makeTree() {
        tree = new Tree(folder.resolve("root")).elf("/bin/sh", ElfFile.program());
    }

    private TestImage image(String... command) throws IOException {
        return TestImage.of(TestLayer.of(tree.path("/")).gzip()).running(command);
    }

    @Test
    void theImageMustBringAllButTheDriver() throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75").needs("libcublas.so.12", "libcuda.so.1"));
        Report report = check(image("/app/run"), on("T4@550"));

        assertThat(outcome(report)).isEqualTo("incompatible library-missing");
        assertThat(report.findings().get(0).file()).contains("/app/run");
        assertThat(report.findings().get(0).fixes())
                .contains(
                        "build it on: FROM nvidia/cuda:12.4.1-runtime-ubuntu22.04",
                        "add to the Dockerfile: RUN apt-get update && apt-get install -y --no-install-recommends libcublas-12-4");
    }

    @Test
    void aProgramDoesNotStartWithoutItsLoader() throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75"));
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).isEqualTo("compatible");

        Files.delete(tree.path(Tree.LOADER));
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).isEqualTo("incompatible library-missing");

        Files.delete(tree.path(Tree.SYSTEM + "/libc.so.6"));
        assertThat(finding(check(image("/app/run"), on("T4@550")), "library-missing")
                        .fixes())
                .containsExactly("use a system or container image with glibc");

        tree.elf("/lib/ld-musl-x86_64.so.1", ElfFile.library("libc.musl-x86_64.so.1"));
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).isEqualTo("incompatible library-missing");

        // As Alpine's gcompat supplies it.
        tree.elf(Tree.LOADER, Tree.loader());
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).isEqualTo("unknown loading-unknown");
    }

    @Test
    void aProgramThatIsStartedThroughALoaderGetsThatOnesLibraryPath() throws IOException {
        String loader = "/opt/libc/ld-linux-x86-64.so.2";
        tree.elf("/app/run", program("12.4", "sm_75", "sm_90").needs("libk.so"))
                .elf("/app/lib/libk.so", ElfFile.library("libk.so").fatbins(Fatbins.container("12.4", "sm_75")))
                .elf(loader, Tree.loader());
        String[] command = {loader, "--argv0", "run", "--library-path", "/app/lib", "/app/run"};
        assertThat(outcome(check(image(command), on("T4@550")))).isEqualTo("compatible");
        assertThat(outcome(check(image(command), on("H100@550")))).startsWith("incompatible no-kernel-image");

        Files.delete(tree.path(Tree.LOADER));
        assertThat(outcome(check(image(command), on("T4@550")))).isEqualTo("unknown not-examined");
    }

    @Test
    void pythonNeedsItsLoaderToo() throws IOException {
        Venv.activeOn(tree).torch("triton").triton();
        assertThat(outcome(check(image("/venv/bin/python"), on("H100@580")))).isEqualTo("compatible");

        Files.delete(tree.path(Tree.LOADER));
        assertThat(outcome(check(image("/venv/bin/python"), on("H100@580"))))
                .startsWith("incompatible library-missing");
    }

    @Test
    void aLibraryOffThePathIsMendedByAnEnvLine() throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75").needs("libk.so"))
                .elf("/app/my lib/libk.so", ElfFile.library("libk.so").fatbins(Fatbins.container("12.4", "sm_75")));

        assertThat(finding(check(image("/app/run"), on("T4@550")), "library-missing")
                        .fixes())
                .contains("add to the Dockerfile: ENV LD_LIBRARY_PATH=\"/app/my lib\"");
        assertThat(outcome(check(image("/app/run").with("LD_LIBRARY_PATH=/app/my lib"), on("T4@550"))))
                .isEqualTo("compatible");
    }

    @ParameterizedTest
    @CsvSource({"libcudart.so.12", "libplain.so.1"})
    void aLibraryIsFoundAnywhereInTheImage(String name) throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75").needs(name))
                .elf("/opt/stubs/" + name, ElfFile.library(name))
                .elf("/opt/arm/" + name, ElfFile.library(name).arm())
                .elf("/root/.cache/pip/" + name, ElfFile.library(name))
                .text("/opt/text/" + name, "not a library");
        assertThat(finding(check(image("/app/run"), on("T4@550")), "library-missing")
                        .summary())
                .endsWith("not installed");

        tree.elf("/srv/vendor/x/" + name + ".4", ElfFile.library(name)).link("/srv/vendor/x/" + name, name + ".4");
        Report report = check(image("/app/run"), on("T4@550"));
        assertThat(report.toText()).contains("not on the loader's path", "/srv/vendor/x/" + name);
        assertThat(finding(report, "library-missing").fixes().get(0))
                .isEqualTo("add to the Dockerfile: ENV LD_LIBRARY_PATH=/srv/vendor/x");
        assertThat(outcome(check(image("/app/run").with("LD_LIBRARY_PATH=/srv/vendor/x"), on("T4@550"))))
                .isEqualTo("compatible");
    }

    @Test
    void aToolkitsUnusedPartsDoNotFailIt() throws IOException {
        tree.toolkit("/usr/local/cuda-13.0", "13.0")
                .elf(
                        "/usr/local/cuda-13.0/extras/demo_suite/nbody",
                        program("13.0", "sm_90").needs("libglut.so.3"))
                .elf(
                        "/opt/lib/libcublas.so.13",
                        ElfFile.library("libcublas.so.13").fatbins(Fatbins.container("13.0", "sm_90")))
                .elf("/root/.cache/pip/built", program("13.0", "sm_90"))
                .elf("/app/run", program("12.4", "sm_75"));

        assertThat(outcome(check(image("/app/run"), on("T4@550")))).isEqualTo("compatible");
    }

    @Test
    void anotherProgramCountsAndALibraryThatNoneLinksToIsAWarning() throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75"))
                .elf(
                        "/app/plugins/libextra.so",
                        ElfFile.library("libextra.so").cudart(12040).fatbins(Fatbins.container("12.4", "sm_90")));
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).startsWith("unsupported no-kernel-image");

        tree.elf("/usr/local/bin/tool", ElfFile.program().needs("libextra.so").runpath("/app/plugins"));
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).startsWith("incompatible no-kernel-image");
    }

    @Test
    void anEntryScriptsVariablesCount() throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75").needs("libk.so"))
                .elf("/opt/k/libk.so", ElfFile.library("libk.so"))
                .text("/etc/app.env", "K=/opt/k\n")
                .text(
                        "/entry.sh",
                        "#!/bin/sh\n. /etc/app.env\nexport LD_LIBRARY_PATH=\"$K${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"\nexec \"$@\"\n")
                .text("/unclear.sh", "#!/bin/sh\nexport LD_LIBRARY_PATH=$(find /opt -name k)\nexec \"$@\"\n");

        assertThat(outcome(check(image("/entry.sh", "/app/run"), on("T4@550")))).isEqualTo("compatible");
        assertThat(outcome(check(image("sh", "-c", "cd /app && LD_LIBRARY_PATH=/opt/k ./run"), on("T4@550"))))
                .isEqualTo("compatible");
        assertThat(outcome(check(image("/unclear.sh", "/app/run"), on("T4@550"))))
                .isEqualTo("unknown not-examined");
        assertThat(outcome(check(image("/app/run"), on("T4@550")))).isEqualTo("incompatible library-missing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        LD_LIBRARY_PATH=/opt/k true; exec /app/run                                      | incompatible library-missing
        LD_LIBRARY_PATH=/opt/k; exec /app/run                                           | incompatible library-missing
        sh /child.sh; exec /app/run                                                     | incompatible library-missing
        . /child.sh; exec /app/run                                                      | compatible
        LD_LIBRARY_PATH=/opt/k; export LD_LIBRARY_PATH; /app/run                        | compatible
        set -a; LD_LIBRARY_PATH=/opt/k; exec /app/run                                   | compatible
        . /child.sh; LD_LIBRARY_PATH=/none true; exec /app/run                          | compatible
        . /child.sh; if test $CPU; then export CUDA_VISIBLE_DEVICES=; fi; exec /app/run | compatible
        . /child.sh; if test $DEBUG; then exec gdb; fi; exec /app/run                   | compatible
        . /child.sh; if test $OLD; then export LD_LIBRARY_PATH=/cuda/compat:/opt/k; fi; exec /app/run | unknown not-examined
        exec sh -lc /app/run                                                            | unknown not-examined
        . /child.sh; exec /crlf.sh                                                      | unknown not-examined
        """)
    void aProgramGetsOnlyWhatTheShellWouldGiveIt(String script, String expected) throws IOException {
        tree.elf("/app/run", program("12.4", "sm_75").needs("libk.so"))
                .elf("/opt/k/libk.so", ElfFile.library("libk.so"))
                .text("/child.sh", "export LD_LIBRARY_PATH=/opt/k\n")
                .text("/etc/profile", ". /child.sh # Sets LD_LIBRARY_PATH.\n")
                .text("/crlf.sh", "#!/bin/sh\r\nexec /app/run\r\n");

        assertThat(outcome(check(image("sh", "-c", script), on("T4@550")))).startsWith(expected);
    }

    @Test
    void anEntryPointThatIsNotThereIsNoPass() throws IOException {
        assertThat(check(image("serve"), on("T4@550")).notExamined())
                .extracting(NotExamined::path)
                .contains("serve");
    }

    @Test
    void aScriptThatImportsAFrameworkThatIsNotThereIsNoPass() throws IOException {
        tree.elf("/usr/bin/python3", ElfFile.program()).text("/app/main.py", "import torch\ntorch.zeros(1).cuda()\n");

        assertThat(outcome(check(image("python3", "-u", "/app/main.py"), on("T4@550"))))
                .isEqualTo("unknown not-examined");
    }

    @Test
    void aPythonEnvironmentIsJudgedByItsPackagesWhereverItLies() throws IOException {
        Venv.activeOn(tree).torch("triton").triton();

        for (TestImage image : List.of(image("sh"), image("sh").with("VIRTUAL_ENV=/venv"))) {
            Report report = check(image, on("A100@535"));
            assertThat(Venv.verdicts(check(image, on("H100@580"))))
                    .containsExactly("torch compatible", "triton compatible");
            assertThat(finding(report, "driver-too-old").packageName()).contains("torch");
            assertThat(finding(report, "driver-too-old").fixes().get(0))
                    .startsWith("add to the Dockerfile: RUN ")
                    .contains("torch==2.14.1+cu126");
        }
    }

    @Test
    void aCpuBuildCountsOnlyWherePythonImportsIt() throws IOException {
        Venv.activeOn(tree).torchForCpu();

        assertThat(outcome(check(image("sh").with("VIRTUAL_ENV=/venv"), on("T4@550"))))
                .isEqualTo("incompatible cpu-build");
        assertThat(outcome(check(image("sh"), on("T4@550")))).isEqualTo("compatible");
    }

    @Test
    void aJvmApplicationIsItsClassPath() throws IOException {
        Function<String, byte[]> natives = code -> Fixtures.zip(Map.of(
                "libk.so",
                ElfFile.library("libk.so")
                        .cudart(12040)
                        .fatbins(Fatbins.container("12.4", code))
                        .toBytes()));
        tree.elf("/usr/bin/java", ElfFile.program()).text("/app/arguments", "-jar app.jar");
        Fixtures.write(
                tree.path("/app/app.jar"),
                Fixtures.zip(Map.of("META-INF/MANIFEST.MF", "Class-Path: lib/new.jar\n".getBytes(UTF_8))));
        Fixtures.write(tree.path("/app/lib/new.jar"), natives.apply("sm_90"));
        Fixtures.write(tree.path("/app/lib/spare.jar"), natives.apply("sm_70"));
        TestImage image = image("sh", "-c", "cd /app; exec java $JAVA_OPTS @arguments");

        assertThat(outcome(check(image, on("H100@550")))).isEqualTo("compatible");
        assertThat(finding(check(image, on("T4@550")), "no-kernel-image").file())
                .contains("/app/lib/new.jar!/libk.so");
        assertThat(outcome(check(image("sh"), on("T4@550")))).contains("no-kernel-image");
    }
}
