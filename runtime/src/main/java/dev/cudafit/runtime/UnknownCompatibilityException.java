package dev.cudafit.runtime;

import dev.cudafit.result.CudaFitException;
import dev.cudafit.result.Finding;
import java.util.List;

/** Guard rails in {@link Mode#STRICT} refused a component because a needed fact is missing. Nothing new was loaded. */
public final class UnknownCompatibilityException extends CudaFitException {
    UnknownCompatibilityException(String message, List<? extends Finding> findings) {
        super(message, findings);
    }
}
