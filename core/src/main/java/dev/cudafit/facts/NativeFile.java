package dev.cudafit.facts;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A binary and where it was found.
 *
 * @param file as the user named it, or below a folder that they named
 * @param entries the way into an archive, an element for each level of nesting; empty for a plain file
 */
public record NativeFile(String file, List<String> entries, Binary binary) {
    public static String path(String file, List<String> entries) {
        return file + entries.stream().map(entry -> "!/" + entry).collect(joining());
    }

    public static String lastName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    /** The whole path, such as {@code app.jar!/lib/libx.so}. */
    public String path() {
        return path(file, entries);
    }

    public String fileName() {
        return lastName(path());
    }

    public boolean isInArchive() {
        return !entries.isEmpty();
    }
}
