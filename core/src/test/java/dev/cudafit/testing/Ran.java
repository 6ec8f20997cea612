package dev.cudafit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A child process that has ended. */
public record Ran(int status, String out, String err) {
    public static Ran run(Object... command) {
        return run(new ProcessBuilder(Stream.of(command).map(String::valueOf).toList()));
    }

    public static Ran run(ProcessBuilder builder) {
        try {
            Path out = Files.createTempFile("cudafit-test", ".out");
            Path err = Files.createTempFile("cudafit-test", ".err");
            Process process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                process.getOutputStream().close();
                if (!process.waitFor(20, TimeUnit.MINUTES)) {
                    throw new AssertionError("did not end: " + builder.command());
                }
                return new Ran(
                        process.exitValue(),
                        new String(Files.readAllBytes(out), UTF_8),
                        new String(Files.readAllBytes(err), UTF_8));
            } finally {
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("cannot run " + builder.command(), e);
        }
    }

    /** Standard output, if the process succeeded. */
    public String orFail() {
        if (status != 0) {
            throw new AssertionError("exit status " + status + "\n" + out + err);
        }
        return out;
    }
}
