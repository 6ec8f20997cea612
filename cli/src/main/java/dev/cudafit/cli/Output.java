package dev.cudafit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudafit.report.Envelope;
import dev.cudafit.report.Page;
import dev.cudafit.result.BadInputException;
import dev.cudafit.scan.AtomicFile;
import dev.cudafit.scan.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.cli.Option;

/** A file that a command writes. */
final class Output {
    static final Option OPTION = Option.builder("o")
            .longOpt("output")
            .hasArg()
            .argName("FILE")
            .desc("Where to write it.")
            .get();

    private Output() {}

    /** Others may read it, and never see a part of it. */
    static void write(Path file, String text) {
        try {
            AtomicFile.writeShared(AtomicFile.target(file), text.getBytes(UTF_8));
        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    /** Refuses a file that is there, unless it is empty or begins as the command's own do. */
    static void checkReplaceable(Path file, Pattern own) {
        try {
            if (Files.exists(AtomicFile.target(file))) {
                try (InputStream old = Files.newInputStream(file)) {
                    String beginning = new String(old.readNBytes(200), UTF_8);
                    if (!beginning.isBlank() && !own.matcher(beginning).lookingAt()) {
                        throw new IOException(
                                "it holds something that this command did not write; delete it, or name another file");
                    }
                }
            }

        } catch (IOException e) {
            throw failure(file, e);
        }
    }

    static BadInputException failure(Path file, IOException cause) {
        return new BadInputException("cannot write " + file + ": " + Failures.reason(cause));
    }

    static int announce(Invocation call, Path file) {
        call.print(() -> "Saved " + Page.escape(file.toString()) + "\n", () -> Envelope.ofSaved(file.toString()));
        return ExitStatus.PASS;
    }
}
