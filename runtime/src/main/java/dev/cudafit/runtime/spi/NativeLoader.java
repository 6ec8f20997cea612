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
}
