package dev.cudafit.facts;

import dev.cudafit.model.CodeTarget;
import dev.cudafit.model.PtxIsa;
import dev.cudafit.result.CodeKind;
import java.util.Optional;

/**
 * One compiled form of a module's kernels.
 *
 * @param isa present for PTX
 */
public record CodeEntry(CodeKind kind, CodeTarget target, Optional<PtxIsa> isa, Compression compression) {
    /** How the payload is packed. */
    public enum Compression {
        NONE,
        LZ4,
        ZSTD
    }
}
