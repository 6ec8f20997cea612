package dev.cudafit.read.files;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Skipped;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.ZipFile;

/**
 * Finds the jars that an application's manifest lists and that are not there. Only the application's own manifest counts,
 * since many libraries list jars under names that no build gives them.
 */
final class AbsentJars {
    private static final Pattern ARTIFACT = Pattern.compile("META-INF/maven/[^/]+/([^/]+)/pom\\.properties");

    private AbsentJars() {}

    /** The application is the first input with classes: a jar, or a folder with one jar. Beside others, it must have a main class. */
    static void record(List<Harvest> harvests) {
        Harvest first = harvests.stream()
                .filter(harvest -> harvest.others.hasClasses() || FileNames.isJar(harvest.input))
                .findFirst()
                .orElse(null);
        if (first == null
                || !first.mayListJars
                || first.withClasses.isEmpty()
                || (first.isFolder && first.withClasses.size() > 1)) {
            return;
        }
        Path jar = first.withClasses.get(0);
        // An image's absolute paths and links are not this machine's.
        if (!FileNames.isJar(jar.toString()) || !LocalPaths.isOnThisMachine(jar)) {
            return;
        }
        Set<String> named = harvests.stream()
                .flatMap(harvest -> harvest.withClasses.stream())
                .map(file -> NativeFile.lastName(file.toString()))
                .collect(toSet());
        List<String> absent = Programs.manifestEntries(jar).stream()
                .filter(entry -> FileNames.isJar(entry) && !named.contains(NativeFile.lastName(entry)))
                .map(entry ->
                        new File(entry).isAbsolute() || jar.getParent() == null ? entry : jar.getParent() + "/" + entry)
                .filter(not(LocalPaths::exists))
                .distinct()
                .toList();
        if (absent.isEmpty()) {
            return;
        }
        boolean isAlone = harvests.size() == 1 && !first.isFolder;
        String reason = "the manifest of " + jar.getFileName() + " lists it, and it is not there";
        try {
            Unpacked.underDecodableName(jar, copy -> {
                try (ZipFile zip = new ZipFile(copy.toFile(), ZipReader.LEGACY_NAMES)) {
                    if ((isAlone || StrayJars.hasMainClass(zip)) && !hasMerged(zip, absent)) {
                        absent.forEach(path -> first.metadata.absent.add(
                                new Skipped(first.input, path, Skipped.Kind.ABSENT_JAR, reason)));
                    }
                }
            });
        } catch (IOException e) {
            first.failPacked(jar.toString(), e);
        }
    }

    /** Shading keeps the manifest of the thin jar. Only some of the merged jars leave their coordinates behind, so one is enough. */
    private static boolean hasMerged(ZipFile zip, List<String> jars) {
        Set<String> artifacts = jars.stream()
                .map(jar -> NativeFile.lastName(jar).replaceFirst("(-\\d.*)?\\.jar$", ""))
                .collect(toSet());
        return zip.stream()
                .map(entry -> ARTIFACT.matcher(entry.getName()))
                .anyMatch(name -> name.matches() && artifacts.contains(name.group(1)));
    }
}
