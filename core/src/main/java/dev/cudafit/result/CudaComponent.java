package dev.cudafit.result;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One copy of a library, header folder, static library, bitcode library or binary. Only cudafit implements this
 * interface, so later releases may add methods.
 */
public interface CudaComponent {
    /** Returns which of the five kinds it is. */
    ComponentKind kind();

    /** Returns its name in cudafit's spelling, such as {@code nvJitLink}. */
    String name();

    /** Returns its path on the machine that was searched; for headers, the folder. Links are not followed. */
    Path path();

    /** Returns the step of the search that found it. */
    FoundVia foundVia();

    /** Returns its own version, such as {@code 11.2.1.3} for the cuFFT of CUDA 12.4. */
    Optional<String> version();

    /** Returns the major.minor of the toolkit that it came in; for a separate release such as cuDNN, the major alone. */
    Optional<String> toolkit();

    /** Returns where each of the two versions was read. */
    List<String> evidence();

    /** Returns why the search did not take it. It is empty for the copy that was chosen. */
    Optional<String> passedOverBecause();
}
