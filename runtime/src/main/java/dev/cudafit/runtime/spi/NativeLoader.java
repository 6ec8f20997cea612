package dev.cudafit.runtime.spi;

import java.nio.file.Path;
import java.util.Optional;

/** Maps a library into the process. */
public interface NativeLoader {
    /**
     * Returns what {@code LoadedLibrary.as} hands out.
     *
     * @throws UnsatisfiedLinkError with the loader's own message
     */
    Optional<Object> open(Path library);

    /** For an unchanged library that {@link #open} loaded in an earlier process, so that its symbols are known to bind. */
    default Optional<Object> reopen(Path library) {
        return open(library);
    }
}
