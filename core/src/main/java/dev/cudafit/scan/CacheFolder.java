package dev.cudafit.scan;

import static java.util.function.Predicate.not;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** cudafit's folder in the user's cache, as the environment names it. */
public final class CacheFolder {
    private CacheFolder() {}

    public static Optional<Path> of(Map<String, String> environment) {
        return below(environment, "CUDAFIT_CACHE_DIR", "")
                .or(() -> below(environment, "XDG_CACHE_HOME", "cudafit"))
                .or(() -> below(environment, "LOCALAPPDATA", "cudafit"))
                .or(() -> below(environment, "HOME", ".cache/cudafit"));
    }

    private static Optional<Path> below(Map<String, String> environment, String variable, String below) {
        try {
            return Optional.ofNullable(environment.get(variable))
                    .filter(not(String::isBlank))
                    .map(base -> Path.of(base, below));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }
}
