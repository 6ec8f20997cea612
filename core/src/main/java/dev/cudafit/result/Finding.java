package dev.cudafit.result;

import java.util.List;
import java.util.OptionalInt;

/**
 * One thing that cudafit concluded, with its evidence and its fixes. Findings are immutable. Only cudafit implements
 * this interface, so later releases may add methods.
 */
public interface Finding {
    /** Returns a stable identifier, such as {@code "ptx-too-new"}. Match on this, since the wording may change. */
    String code();

    /** Returns the question that this finding answers. */
    Question question();

    /** Returns how bad it is; {@link Verdict#COMPATIBLE} marks a note. */
    Verdict verdict();

    /** Returns the CUDA error number that the program would see, where that is known. */
    OptionalInt cudaError();

    /** Returns a headline that stands alone. */
    String summary();

    /** Returns what was found and what was required, a line each. */
    List<String> evidence();

    /** Returns alternative fixes, the cheapest first. */
    List<String> fixes();
}
