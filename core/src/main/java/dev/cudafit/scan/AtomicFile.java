package dev.cudafit.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a file so that a reader, or a crash, sees either all of it or what was there before. */
public final class AtomicFile {
    private AtomicFile() {}

    /** The file is readable by its owner alone. */
    public static void write(Path file, byte[]... parts) throws IOException {
        Path temporary =
                Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), ".cudafit", ".tmp");
        try {
            try (OutputStream out = Files.newOutputStream(temporary)) {
                for (byte[] part : parts) {
                    out.write(part);
                }
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
