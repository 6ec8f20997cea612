package dev.cudafit.result;

import java.util.Locale;

/** How a question was answered. The constants run from best to worst. */
public enum Verdict {
    /** Supported, as far as was asked. A finding with this verdict is a note. */
    COMPATIBLE,
    /** Outside what NVIDIA guarantees, or partly broken, with no proof that the program fails. */
    UNSUPPORTED,
    /** A needed fact is missing. This is never a pass. */
    UNKNOWN,
    /** Known to fail, from the files, a documented rule or a measured one. */
    INCOMPATIBLE;

    /** Returns whichever of this verdict and {@code other} is worse. */
    public Verdict worst(Verdict other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Returns the name used in JSON, such as {@code "compatible"}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
