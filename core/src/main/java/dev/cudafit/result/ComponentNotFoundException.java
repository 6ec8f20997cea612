package dev.cudafit.result;

import java.util.List;

/** No copy of a component met the search. The findings say where it looked, and what would supply one. */
public final class ComponentNotFoundException extends CudaFitException {
    /** Creates the exception. */
    public ComponentNotFoundException(String message, List<? extends Finding> findings) {
        super(message, findings);
    }
}
