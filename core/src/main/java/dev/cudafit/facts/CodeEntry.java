package dev.cudafit.facts;

import dev.cudafit.model.CodeTarget;
import dev.cudafit.model.PtxIsa;
import java.util.Optional;

/**
 * One compiled form of a module's kernels.
 *
 * @param isa present for PTX
 */
public record CodeEntry(Kind kind, CodeTarget target, Optional<PtxIsa> isa, Compression compression) {
    /** The form that the code is in. */
    public enum Kind {
        CUBIN("cubin"),
        PTX("ptx"),
        LTO_IR("ltoir"),
        RELOCATABLE_PTX("relocatable-ptx"),
        /** A kind that is newer than this reader, such as Tile IR. */
        UNRECOGNISED("unrecognised");

        private final String key;

        Kind(String key) {
            this.key = key;
        }

        public String key() {
            return key;
        }
    }

    /** How the payload is packed. */
    public enum Compression {
        NONE,
        LZ4,
        ZSTD
    }
}
