package dev.cudafit.machine;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.cudafit.model.FilePath;
import dev.cudafit.model.Platform;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the system's loader searches, besides a file's own paths and the environment.
 *
 * @param cache the entries of ld.so.cache for the machine's processor
 * @param defaultFolders on Windows, the system folders
 * @param preload the contents of ld.so.preload
 * @param java the launcher that loads the natives of a jar. They inherit its RPATH, or on Windows its folder
 */
public record LoaderSetup(
        Libc libc,
        Map<String, FilePath> cache,
        List<FilePath> defaultFolders,
        List<String> preload,
        FilePath workingFolder,
        Optional<FilePath> java) {

    private static final Pattern TOKEN = Pattern.compile("\\$(?:(ORIGIN|LIB|PLATFORM)\\b|\\{(ORIGIN|LIB|PLATFORM)})");

    /** Whose loader it is. */
    public enum Libc {
        GLIBC,
        MUSL,
        WINDOWS,
        /** A tree that holds only a part of a system. */
        ABSENT
    }

    public static FilePath jvmOf(FilePath launcher) {
        return launcher.drive().isEmpty()
                ? launcher.parent().parent().resolve("lib/server/libjvm.so")
                : launcher.parent().resolve("server/jvm.dll");
    }

    /** What is loaded into every process before its own libraries. */
    public List<String> preloads(Map<String, String> environment) {
        return Stream.concat(
                        Stream.of(environment.getOrDefault("LD_PRELOAD", "").split("[ :]", -1)), preload.stream())
                .filter(not(String::isEmpty))
                .toList();
    }

    /** The folder that an entry of a search path stands for, in a file that lies in {@code origin}. */
    public FilePath expand(String entry, FilePath origin, Platform platform) {
        String expanded = !entry.contains("$")
                ? entry
                : TOKEN.matcher(entry)
                        .replaceAll(token -> Matcher.quoteReplacement(
                                switch (requireNonNullElse(token.group(1), token.group(2))) {
                                    case "ORIGIN" -> origin.toString();
                                    case "LIB" -> defaultFolders.get(0).below(FilePath.ROOT);
                                    default -> platform.cpu().name().toLowerCase(Locale.ROOT);
                                }));
        return workingFolder.resolve(expanded);
    }

    /** The variable that adds folders to the search. */
    public static String variable(Platform platform) {
        return platform.isWindows() ? "PATH" : "LD_LIBRARY_PATH";
    }

    /** The entries of that variable, as they are written. On Linux an empty one means the working folder. */
    public static List<String> entries(Map<String, String> environment, Platform platform) {
        String value = environment.getOrDefault(variable(platform), "");
        if (value.isEmpty()) {
            return List.of();
        }
        return List.of(platform.isWindows() ? value.replace("\"", "").split(";", -1) : value.split("[:;]", -1));
    }
}
