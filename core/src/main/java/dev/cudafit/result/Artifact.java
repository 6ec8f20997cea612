package dev.cudafit.result;

import java.util.Locale;

/** What one compiler or linker hands to another. */
public enum Artifact {
    /** Portable assembly. */
    PTX,
    /** Machine code, also called ELF. */
    CUBIN,
    /** Input to link-time optimisation. */
    LTOIR,
    /** Input to libNVVM. */
    NVVM_IR;

    /** Returns the name used on the command line, such as {@code "nvvm-ir"}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
