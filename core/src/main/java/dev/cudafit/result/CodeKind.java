package dev.cudafit.result;

/** The form that a piece of GPU code is in. Later releases may add more. */
public enum CodeKind {
    /** Machine code for one GPU architecture, also called SASS. */
    CUBIN("cubin", "cubin"),
    /** Portable assembly, which the driver compiles when it loads it. */
    PTX("ptx", "PTX"),
    /** Input to link-time optimisation. It does not run by itself. */
    LTO_IR("ltoir", "LTO IR"),
    /** PTX that is kept for device linking. It does not run by itself. */
    RELOCATABLE_PTX("relocatable-ptx", "relocatable PTX"),
    /** A kind that is newer than cudafit's reader, such as Tile IR. */
    UNRECOGNISED("unrecognised", "unrecognised code");

    private final String key;
    private final String words;

    CodeKind(String key, String words) {
        this.key = key;
        this.words = words;
    }

    /** Returns the name used in text, such as {@code "LTO IR"}. */
    @Override
    public String toString() {
        return words;
    }

    /** Returns the name used in JSON, such as {@code "cubin"}. */
    public String key() {
        return key;
    }
}
