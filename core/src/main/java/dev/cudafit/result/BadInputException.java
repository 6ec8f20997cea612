package dev.cudafit.result;

/** A value that cudafit was given makes no sense. The message names the value and the cause, for showing to users. */
public final class BadInputException extends IllegalArgumentException {
    /** Creates the exception with a message that names the value and the cause. */
    public BadInputException(String message) {
        super(message);
    }
}
