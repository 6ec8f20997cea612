package dev.cudafit.result;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/** cudafit could not supply what was asked for. The message is the text of the findings. */
public class CudaFitException extends RuntimeException {
    private final transient List<Finding> findings;

    /** Creates the exception; {@code findings} has the root cause first. */
    public CudaFitException(String message, List<? extends Finding> findings) {
        super(message);
        this.findings = List.copyOf(findings);
    }

    /** Returns the findings, the root cause first. After serialisation only the message is left. */
    public List<Finding> findings() {
        return requireNonNullElse(findings, List.of());
    }
}
