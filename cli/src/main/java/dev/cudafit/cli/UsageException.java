package dev.cudafit.cli;

/** The command line is not one that the command takes. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }
}
