package dev.cudafit.runtime;

import dev.cudafit.result.CudaFitException;
import dev.cudafit.result.Finding;
import java.util.List;

/** Guard rails refused a component that is known to fail, or that NVIDIA does not support. Nothing new was loaded. */
public final class IncompatibleCudaException extends CudaFitException {
    IncompatibleCudaException(String message, List<? extends Finding> findings) {
        super(message, findings);
    }
}
