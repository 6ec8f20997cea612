package dev.cudafit.model.code;

import dev.cudafit.catalog.JvmLoader;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A binary and where it was found.
 *
 * @param input the path that the user gave: this file, or an archive or folder that holds it
 * @param file the file on disk
 * @param entries the way into an archive, an element for each level of nesting; empty for a plain file
 */
public record NativeFile(String input, String file, List<String> entries, Binary binary) {
    private static final Pattern JAR = Pattern.compile("(?i)\\.[jwe]ar!/");

    public static String path(String file, List<String> entries) {
        String path = file;
        for (int level = 0; level < entries.size(); level++) {
            path = path.concat("!/").concat(entries.get(level));
        }
        return path;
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

    /** Whether it lies in a jar, at any depth, or in another archive that a JVM takes its classes from. */
    public boolean isInJar() {
        return JAR.matcher(path()).find();
    }

    /** How many names the two paths begin with alike. The more there are, the nearer the files lie. */
    public int sharedFolders(NativeFile other) {
        return Arrays.mismatch(path().split("[/\\\\]", -1), other.path().split("[/\\\\]", -1));
    }

    public NativeFile with(Binary other) {
        return new NativeFile(input, file, entries, other);
    }

    public boolean wasNamed() {
        return path().equals(input);
    }

    /** The library that unpacks it from its jar, if that is a known one. */
    public Optional<JvmLoader> loader() {
        return isInArchive() && isInJar() ? JvmLoader.ofNative(path()) : Optional.empty();
    }

    /** False if different loaders unpack the two from jars, since neither knows of the other's files. */
    public boolean mayServe(NativeFile needer) {
        return !isInArchive()
                || !needer.isInArchive()
                || loader().equals(needer.loader())
                || (loader().isEmpty() && archive().equals(needer.archive()));
    }

    /** The path of the innermost archive that it lies in. */
    public String archive() {
        return path(file, entries.subList(0, Math.max(0, entries.size() - 1)));
    }

    /** By its file's name or by its SONAME. */
    public boolean isCalled(String name) {
        return fileName().equalsIgnoreCase(name)
                || binary.linkage().soname().filter(name::equalsIgnoreCase).isPresent();
    }
}
