package dev.cudafit.catalog;

import dev.cudafit.result.ComponentKind;
import org.jspecify.annotations.Nullable;

/** Something that can be searched for: nvrtc's library, cudart's headers, nvcc. */
public record ComponentId(ComponentKind kind, String name) {
    public static ComponentId library(String name) {
        return new ComponentId(ComponentKind.LIB, name);
    }

    public static ComponentId binary(String name) {
        return new ComponentId(ComponentKind.BINARY, name);
    }

    public CudaPackage cudaPackage() {
        return Components.packageOf(this);
    }

    // As for FilePath: it is a key in the survey's inner loops.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ComponentId id && kind == id.kind && name.equals(id.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return kind == ComponentKind.HEADERS
                ? name + "'s headers"
                : kind == ComponentKind.BITCODE ? "lib" + name : name;
    }
}
