package dev.cudafit.runtime;

import dev.cudafit.runtime.spi.NativeLoader;
import java.nio.file.Path;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;

/** The ways to map a library. */
final class Loaders {
    private static final int FIRST_WITH_FFM = 22;

    private Loaders() {}

    /** The driver module's, which binds every symbol at once; else the JVM's own, which binds lazily. */
    static NativeLoader best() {
        Optional<NativeLoader> eager = Runtime.version().feature() < FIRST_WITH_FFM
                ? Optional.empty()
                : ServiceLoader.load(NativeLoader.class, NativeLoader.class.getClassLoader())
                        .findFirst();
        return eager.orElseGet(() -> of(library -> System.load(library.toString())));
    }

    /** A file that is mapped already is left alone: the JVM refuses to load it for a second class loader. */
    static NativeLoader of(Consumer<Path> function) {
        return library -> {
            if (!MappedFiles.has(library)) {
                function.accept(library);
            }
            return Optional.empty();
        };
    }
}
