package dev.cudafit.cli;

import static dev.cudafit.testing.Checks.check;
import static dev.cudafit.testing.Checks.host;
import static dev.cudafit.testing.Fatbins.container;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.Report;
import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.PeFile;
import dev.cudafit.testing.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedOutputTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void writeFiles() throws IOException {
        Files.copy(Fixtures.CHECKOUT.resolve("samples/saxpy.fatbin"), folder.resolve("saxpy.fatbin"));
        Files.copy(Fixtures.CHECKOUT.resolve("samples/machine.json"), folder.resolve("machine.json"));
        ElfFile partial = ElfFile.library("libpartial.so")
                .needs("libcudart.so.12", "libcublas.so.12", "libc.so.6")
                .fatbins(container("12.4", "sm_80"), container("12.4", "sm_80", "sm_90", "compute_90:8.4"));
        partial.write(folder.resolve("libpartial.so"));
        ElfFile.program()
                .cudart(13000)
                .fatbins(container("13.0", "sm_75", "compute_75:9.0"))
                .write(folder.resolve("app13"));
        ElfFile.program().needs("libc.so.6").write(folder.resolve("plain"));
        Fixtures.write(folder.resolve("empty.so"), "");
        Fixtures.write(
                folder.resolve("app.jar"),
                Fixtures.zip(Map.of(
                        "linux/libpartial.so", partial.toBytes(),
                        "linux/libplain.so", ElfFile.library("libplain.so").toBytes(),
                        "windows/k.dll",
                                new PeFile()
                                        .imports("cudart64_12.dll", "cudaMalloc")
                                        .toBytes())));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            ptx-too-new, 1, check @saxpy.fatbin --driver 580.178.04 --gpu H100
            compat, 0, check @saxpy.fatbin --driver 580.178.04 --compat 595.45.04 --gpu H100
            driver-too-old, 1, check @app13 --driver 535.104.05 --gpu T4
            partial, 0, check @libpartial.so --driver 580.178.04 --gpu A100 --gpu H100
            jar, 0, check @app.jar --driver 550.54.15 --gpu A100
            doctor, 1, --snapshot @machine.json
            find, 0, find nvJitLink --all --snapshot @machine.json
            pair, 1, pair nvrtc /opt/old/lib/libnvJitLink.so.12 --artifact ltoir --snapshot @machine.json
            not-found, 1, find cudnn --snapshot @machine.json
            tree, 1, check @libpartial.so --tree --snapshot @machine.json
            no-cuda, 0, check @plain --driver 580.178.04 --gpu T4
            one-unreadable, 2, check @empty.so @app13 --driver 580.178.04 --gpu T4
            cuda-version, 2, check @app13 --driver 12.4 --gpu T4
            inspect, 0, inspect @app.jar @app13
            """)
    void printsWhatIsCheckedIn(String name, int status, String command) throws IOException {
        for (String form : List.of("txt", "json")) {
            String line = form.equals("json") ? command + " --json" : command;
            Ran ran = Cli.run(Stream.of(line.split(" "))
                    .map(word -> word.replace("@", folder + "/"))
                    .toArray());

            assertThat(ran.status()).isEqualTo(status);
            Cli.assertExpected(
                    name + "." + form,
                    (form.equals("json") ? ran.out() : ran.out() + ran.err()).replace(folder + "/", ""));
        }
    }

    @Test
    void theReadmeShowsRealOutput() throws IOException {
        Ran ran = Cli.run("check", folder.resolve("saxpy.fatbin"), "--driver", "580.178.04", "--gpu", "H100");

        assertThat(Files.readString(Fixtures.CHECKOUT.resolve("README.md")))
                .contains(ran.out().substring(0, ran.out().indexOf("\nnote[")));
    }

    @Test
    void theApiGivesTheSameText() {
        Path file = folder.resolve("app13");
        Report report = check(file, "535", "T4");

        assertThat(Cli.run("check", file, "--driver", "535", "--gpu", "T4").out())
                .isEqualTo(report.toText());
        assertThat(Cli.run("check", file, "--driver", "535", "--gpu", "T4", "--json")
                        .out())
                .isEqualTo(report.toJson());
    }

    @Test
    void findPrintsThePathAlone() {
        assertThat(Cli.run("find", "nvcc", "--snapshot", folder.resolve("machine.json")))
                .isEqualTo(new Ran(0, "/usr/local/cuda/bin/nvcc\n", ""));
    }

    @Test
    void strictFailsWhatIsUnsupported() {
        assertThat(Cli.run("check", folder.resolve("libpartial.so"), "--driver", "580", "--gpu", "H100", "--strict")
                        .status())
                .isEqualTo(1);
        assertThat(Cli.run("check", folder.resolve("libpartial.so"), "--driver", "580", "--gpu", "A100", "--strict")
                        .status())
                .isZero();
    }

    @Test
    void colourMarksOnlyHeadingsOfText() {
        Object[] command = {"check", folder.resolve("app13"), "--driver", "535", "--gpu", "T4"};

        assertThat(Cli.runOn(host(), true, command).out()).contains("\033[1;31merror[driver-too-old]\033[0m: ");
        assertThat(Cli.runOn(host(), true, "inspect", folder.resolve("app13"), "--json")
                        .out())
                .doesNotContain("\033");
    }

    @ParameterizedTest
    @CsvSource({
        "chekc x, did you mean",
        "check, too few arguments",
        "check x --gpu Radeon, does not know the GPU",
        "check x --driver 535 --platform macos, not a platform that CUDA runs on",
        "check x --driver 537.13 --compat 580, only on Linux",
        "inspect x, cannot read x: no such file"
    })
    void badUsageIsOneClearError(String command, String message) {
        Ran ran = Cli.run((Object[]) (command + " --json").split(" "));

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).startsWith("error: ").contains(message).doesNotContain("Exception");
        assertThat(ran.out()).startsWith("{").contains("\"verdict\": \"unknown\"");
    }
}
