package dev.cudafit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Ran;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./cudafit} in a copy of the checkout, with Maven and the installed JDKs. */
@Tag("real")
class LauncherTest {
    @TempDir
    Path folder;

    private Ran launch(Path launcher, Map<String, String> variables, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(launcher.toString()), Stream.of(arguments))
                .toList());
        builder.directory(folder.toFile()).environment().putAll(variables);
        return Ran.run(builder);
    }

    @Test
    void buildsOnFirstUseAndWhenSourcesChange() throws IOException {
        Path copy = Files.createDirectory(folder.resolve("a checkout"));
        Ran.run(
                        "sh",
                        "-c",
                        "tar -C \"$1\" --exclude=target --exclude=.git -cf - . | tar -C \"$2\" -xf -",
                        "sh",
                        Fixtures.CHECKOUT,
                        copy)
                .orFail();
        Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a checkout/cudafit"));
        String[] command = {"check", "a checkout/samples/saxpy.fatbin", "--driver", "580", "--gpu", "Z9", "--json"};

        Ran first = launch(link, Map.of(), command);
        assertThat(first.err()).contains("Building");
        assertThat(first.out())
                .startsWith("{")
                .contains("does not know the GPU")
                .endsWith("}\n");
        assertThat(launch(link, Map.of(), command).err()).doesNotContain("Building");

        Files.writeString(
                copy.resolve("core/src/main/resources/dev/cudafit/catalog/gpus.tsv"),
                "Z9\t8.0\tconsumer\t-\t-\tprimary\n",
                StandardOpenOption.APPEND);
        assertThat(launch(link, Map.of(), command).orFail()).contains("\"verdict\": \"compatible\"");
    }

    @Test
    void saysWhatToInstallWithoutAJdk() {
        Ran ran = launch(
                Fixtures.CHECKOUT.resolve("cudafit"), Map.of("CUDAFIT_JAVA_HOME", folder.toString()), "--version");

        assertThat(ran.status()).isEqualTo(2);
        assertThat(ran.err()).contains("JDK 17 or newer", "install");
    }
}
