package dev.cudafit.result;

import java.util.Locale;

/** The five kinds of thing that a CUDA installation holds. */
public enum ComponentKind {
    /** A shared library or DLL, such as {@code nvrtc}. */
    LIB("library"),
    /** A folder of headers, such as those of {@code cudart}. */
    HEADERS("header folder"),
    /** A static library, such as {@code cudadevrt}. */
    STATIC("static library"),
    /** A bitcode library, such as {@code device}. */
    BITCODE("bitcode library"),
    /** A program, such as {@code nvcc}. */
    BINARY("binary");

    private final String words;

    ComponentKind(String words) {
        this.words = words;
    }

    /** Returns the name used in JSON and on the command line, such as {@code "lib"}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the name used in text, such as {@code "header folder"}. */
    @Override
    public String toString() {
        return words;
    }
}
