package dev.cudafit.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.Host;
import dev.cudafit.testing.Checks;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Ran;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the command in this JVM. */
final class Cli {
    private Cli() {}

    static Ran run(Object... arguments) {
        return runOn(Checks.host(), false, arguments);
    }

    static Ran runOn(Host host, boolean hasColour, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(out, true), new PrintWriter(err, true), hasColour);
        int status = Main.run(
                host, terminal, Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Ran(status, out.toString(), err.toString());
    }

    /** Compares with a checked-in file, which {@code -Dcudafit.regenerate} rewrites. */
    static void assertExpected(String name, String actual) throws IOException {
        Path expected = Fixtures.CHECKOUT.resolve("cli/src/test/expected").resolve(name);
        if (Boolean.getBoolean("cudafit.regenerate")) {
            Fixtures.write(expected, actual);
        }
        assertThat(actual)
                .as("%s (mvn verify -Dcudafit.regenerate rewrites it)", name)
                .isEqualTo(Files.readString(expected));
    }
}
