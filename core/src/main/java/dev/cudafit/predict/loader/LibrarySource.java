package dev.cudafit.predict.loader;

import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.machine.Machine;
import java.io.IOException;
import java.util.Optional;

/** Reads the libraries that the checked files link to, as they are asked for. */
public interface LibrarySource {
    /** Finds a plain file that is being checked, as a loader would see it. */
    Optional<Located> locate(NativeFile file);

    /** Reads a library as a part of {@code input}. Empty if it lies on a machine that is known only from a snapshot. */
    Optional<NativeFile> read(Located library, String input) throws IOException;

    /** The machine that cudafit runs on, without its variables. */
    Machine ownSystem();
}
