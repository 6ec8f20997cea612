package dev.cudafit.runtime;

import dev.cudafit.result.CudaComponent;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** A library that is mapped into this process, where it stays. */
public final class LoadedLibrary {
    private final Path path;
    private final Supplier<CudaComponent> component;
    private final Optional<Object> handle;

    LoadedLibrary(Path path, Supplier<CudaComponent> component, Optional<Object> handle) {
        this.path = path;
        this.component = component;
        this.handle = handle;
    }

    /** Returns which copy it is, with its version and how it was found. */
    public CudaComponent component() {
        return component.get();
    }

    /** Returns the path of the file. */
    public Path path() {
        return path;
    }

    /**
     * Returns a view of the library. With Java 22 or newer and {@code cudafit-driver} on the class path,
     * {@code as(SymbolLookup.class)} gives its symbols.
     */
    public <T> Optional<T> as(Class<T> type) {
        return handle.filter(type::isInstance).map(type::cast);
    }

    @Override
    public String toString() {
        return component().toString();
    }
}
