package dev.cudafit.facts;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A binary and where it was found.
 *
 * @param input the path that the user gave: this file, or an archive or folder that holds it
 * @param file the file on disk
 * @param entries the way into an archive, an element for each level of nesting; empty for a plain file
 */
public record NativeFile(String input, String file, List<String> entries, Binary binary) {
    public static String path(String file, List<String> entries) {
        return file + entries.stream().map(entry -> "!/" + entry).collect(joining());
    }

    /** A root folder has no last name, and stands for itself. */
    public static String lastName(String path) {
        String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
        return name.isEmpty() ? path : name;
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

    public boolean wasNamed() {
        return path().equals(input);
    }
}
