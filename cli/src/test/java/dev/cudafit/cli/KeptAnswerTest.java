package dev.cudafit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.Host;
import dev.cudafit.testing.Checks;
import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fatbins;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Ran;
import dev.cudafit.testing.Tree;
import dev.cudafit.testing.Venv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeptAnswerTest {
    @TempDir
    Path folder;

    private Path site;

    @BeforeEach
    void makeAnEnvironment() {
        Venv.activeOn(new Tree(folder.resolve("root"))).torch();
        site = folder.resolve("root/venv/lib/python3.12/site-packages");
    }

    private Ran check(String... variables) {
        return Cli.runOn(
                Checks.host(
                        Stream.concat(Stream.of("CUDAFIT_CACHE_DIR=" + folder.resolve("cache")), Stream.of(variables))
                                .toArray(String[]::new)),
                false,
                "check",
                folder.resolve("root/venv"),
                "--on=H100@580",
                "--json");
    }

    private List<Path> records() throws IOException {
        return Fixtures.list(folder.resolve("cache/answers"));
    }

    /** A file that has just changed is never trusted. */
    private Ran checkWhenSettled() throws InterruptedException {
        Thread.sleep(2100);
        return check();
    }

    @Test
    void anAnswerIsKeptOnlyOnceItsFilesHaveSettledAndHoldsNoVariable() throws Exception {
        Ran first = check("TOKEN=s3cret");
        assertThat(records()).isEmpty();
        Thread.sleep(2100);
        assertThat(check("TOKEN=s3cret")).isEqualTo(first);
        Object written = Files.getAttribute(records().get(0), "unix:ino");

        assertThat(check("TOKEN=s3cret")).isEqualTo(first);
        assertThat(Files.getAttribute(records().get(0), "unix:ino"))
                .as("it was not judged again")
                .isEqualTo(written);
        assertThat(records().get(0)).content().doesNotContain("s3cret");
        assertThat(check("TOKEN=s3cret", "CUDA_FORCE_PTX_JIT=1").out()).isNotEqualTo(first.out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"edited in place", "added", "removed", "behind a link"})
    void aChangedFileEndsIt(String change) throws Exception {
        Path outside =
                Fixtures.write(folder.resolve("elsewhere/kernels/README"), "").getParent();
        Files.createSymbolicLink(site.resolve("torch/kernels"), outside);
        Ran before = checkWhenSettled();
        assertThat(records()).hasSize(1);

        byte[] foreign = Fatbins.container("13.0", "sm_120");
        switch (change) {
            case "edited in place" ->
                Fixtures.tamper(site.resolve("torch/lib/libtorch_cuda.so"), "libcudart.so.13", "libcudart.so.14");
            case "added" ->
                ElfFile.library("_k.so")
                        .fatbins(foreign)
                        .write(site.resolve("solver/_k.cpython-312-x86_64-linux-gnu.so"));
            case "removed" -> Files.delete(site.resolve("torch/lib/libtorch_cuda.so"));
            default -> Fixtures.write(outside.resolve("natives.7z"), new byte[] {'7', 'z', -68, -81, 39, 28, 0});
        }

        assertThat(check().out())
                .isNotEqualTo(before.out())
                .isEqualTo(Cli.run("check", folder.resolve("root/venv"), "--on=H100@580", "--json")
                        .out());
    }

    @Test
    void doctorKeepsItsAnswerOnAMachineWithNoPythonUntilALibraryGoes() throws Exception {
        Tree tree = new Tree(folder.resolve("other")).runtime("/cuda", "12.4");
        Host host = Checks.host("CUDAFIT_CACHE_DIR=" + folder.resolve("cache"), "CUDA_HOME=" + tree.path("/cuda"));
        Thread.sleep(2100);
        Ran before = Cli.runOn(host, false, "doctor", "--no-probe");
        assertThat(records()).hasSize(1);
        assertThat(before.out()).contains("cudart 12.4");

        for (Path file : Fixtures.list(tree.path("/cuda/lib64"))) {
            Files.delete(file);
        }
        assertThat(Cli.runOn(host, false, "doctor", "--no-probe").out()).doesNotContain("cudart 12.4");
    }
}
