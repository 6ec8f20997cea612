package dev.cudafit.result;

/**
 * A file that could not be read, and so was not judged.
 *
 * @param path the file; an archive entry is written {@code app.jar!/lib/libx.so}
 * @param reason the cause, in words that follow the path and a colon
 */
public record UnreadableFile(String path, String reason) {}
