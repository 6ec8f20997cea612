package dev.cudafit.read.files;

import dev.cudafit.base.Platform;
import dev.cudafit.model.container.ImageFacts;
import dev.cudafit.model.lock.Lock;
import dev.cudafit.result.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads lock and requirements files, and Dockerfiles. The optional module {@code cudafit-locks} provides it as a service. */
public interface LockReader {
    Pattern LOCK_NAME = Pattern.compile("(?i)\\.(lock|toml|txt|in|ya?ml)\\z");

    /**
     * Empty if the file is none, by its name.
     *
     * @throws BadInputException if it is one and cannot be read; the message gives the line
     */
    Optional<Lock> read(Path file);

    /**
     * The text of a file in any encoding that its byte-order mark names, or else in UTF-8.
     *
     * @throws BadInputException if it cannot be read, or is too long
     */
    String textOf(Path file);

    /**
     * What a Dockerfile would build for a host of some platform.
     *
     * @throws BadInputException if it cannot be read; the message gives the line
     */
    ImageFacts readDockerfile(Path file, Platform host);

    /** Empty unless the path is named as a Dockerfile is, and the module is there. */
    static Optional<Function<Platform, ImageFacts>> dockerfileAt(Path path) {
        String name = String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
        boolean isNamedSo = (name.contains("dockerfile") || name.contains("containerfile"))
                && name.matches("(.*[._-])?(docker|container)file([._-].*)?")
                && !name.matches(".*\\.(dockerignore|md|py|sh|jar|zip|tar|gz|so|json|ya?ml)");
        return isNamedSo && Files.isRegularFile(path)
                ? installed().map(reader -> host -> reader.readDockerfile(path, host))
                : Optional.empty();
    }

    /** Empty unless the path is a lock, and the module is there. */
    static Optional<Lock> at(Path path) {
        return LOCK_NAME.matcher(String.valueOf(path.getFileName())).find() && Files.isRegularFile(path)
                ? installed().flatMap(reader -> reader.read(path))
                : Optional.empty();
    }

    /** For a user's file of builds. */
    static String rowsIn(Path file) {
        return installed()
                .orElseThrow(() ->
                        new BadInputException("a file of builds needs dev.cudafit:cudafit-locks on the class path"))
                .textOf(file);
    }

    private static Optional<LockReader> installed() {
        return ServiceLoader.load(LockReader.class, LockReader.class.getClassLoader())
                .findFirst();
    }
}
