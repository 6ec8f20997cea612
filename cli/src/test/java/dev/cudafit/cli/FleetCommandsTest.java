package dev.cudafit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Machines;
import dev.cudafit.testing.Ran;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FleetCommandsTest {
    @TempDir
    static Path folder;

    private static Ran run(String command) {
        return Cli.run(Stream.of(command.split(" "))
                .map(word -> word.replace("@", folder + "/"))
                .toArray());
    }

    @BeforeAll
    static void saveMachines() throws IOException {
        Machines machines = new Machines(folder);
        machines.library("12.9", "sm_80", "compute_80:8.8");
        for (String name : List.of("gpu1", "gpu2", "gpu3")) {
            machines.save(name, "580.178.04", "NVIDIA H100");
        }
        machines.save("gpu4", tree -> tree.healthy("535.104.05", "NVIDIA H100").set("PATH", "/usr/bin"));
        Fixtures.write(machines.file("gpu5"), "{\"schema\": 1");
        run("snapshot -o @fleet/planned.json --driver 580 --gpu A100").orFail();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            diff.txt,          1, diff @fleet/gpu1.json @fleet/gpu4.json --check @libk.so
            diff.json,         1, diff @fleet/gpu1.json @fleet/gpu4.json --check @libk.so --json
            fleet.txt,         1, fleet @fleet --check @libk.so
            fleet-driver.txt,  3, fleet @fleet --check @libk.so --driver 580
            fleet-driver.json, 3, fleet @fleet --check @libk.so --driver 580 --json
            fleet-driver.csv,  3, fleet @fleet --check @libk.so --driver 580 --csv
            """)
    void printsWhatIsCheckedIn(String name, int status, String command) throws IOException {
        Ran ran = run(command);

        assertThat(ran.status()).isEqualTo(status);
        Cli.assertExpected(name, ran.out().replace(folder + "/", "").replace("\r\n", "\n"));
    }

    @Test
    void aMistypedFileGivesNoReport() {
        assertThat(run("fleet @fleet --check @gone.so").out()).isEmpty();
    }

    @Test
    void thePageComesBesidesTheUsualOutput() {
        assertThat(run("fleet @fleet --html @page.html").out())
                .isEqualTo(run("fleet @fleet").out());
        assertThat(folder.resolve("page.html"))
                .content()
                .startsWith("<!doctype html>")
                .contains("gpu1, gpu2, gpu3", "code=sm_90");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fleet @nowhere                             | no such file or folder
            fleet @libk.so                             | is a file
            fleet @                                    | holds no .json file
            fleet @fleet --check @gone.so              | gone.so: no such file
            fleet @fleet --driver 12.4                 | is a CUDA version
            fleet @fleet --csv --json                  | give only one
            fleet @fleet --root @                      | does not apply
            fleet @fleet --html @fleet                 | cannot write
            diff @fleet/gpu1.json @fleet/gpu5.json     | gpu5.json: not valid JSON
            diff @fleet/gpu1.json                      | too few arguments
            features --expires soon                    | such as 90s
            features --expires 0s                      | from 1s
            features -o @nowhere/cudafit               | no such file or folder
            """)
    void badInputIsOneClearError(String command, String message) {
        Ran ran = run(command);

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains("error: ", message).doesNotContain("Exception");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snapshot", "features"})
    void anOutputReplacesOnlyItsOwnKind(String command, @TempDir Path out) {
        String precious = "{\"schema\": 1, \"verdict\": \"from cudafit\"}";
        Path report = Fixtures.write(out.resolve("report.json"), precious);
        Path empty = Fixtures.write(out.resolve("empty"), "");
        Path machine = Fixtures.CHECKOUT.resolve("samples/machine.json");

        assertThat(Cli.run(command, "--snapshot", machine, "-o", report).err()).contains("did not write");
        assertThat(report).hasContent(precious);
        for (int run = 0; run < 2; run++) {
            assertThat(Cli.run(command, "--snapshot", machine, "-o", empty).out())
                    .startsWith("Saved");
        }
    }
}
