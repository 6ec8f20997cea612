package dev.cudafit.read.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.Once;
import dev.cudafit.catalog.CudaTraces;
import dev.cudafit.catalog.JvmLoader;
import dev.cudafit.catalog.NestedJars;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.StrayJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Decides what becomes of the jars that lie inside plain jars. */
final class StrayJars {
    private static final Pattern MAIN_CLASS = Pattern.compile("(?im)^Main-Class: ");

    /** {@code isInProgram} says that the jar around it is started with {@code java -jar}, and so has no host. */
    record Found(String path, boolean isInProgram) {}

    private StrayJars() {}

    /** Those that lie directly in one archive. A zip or a wheel is unpacked before anything runs, so it has none. */
    static List<Found> in(ZipFile zip, ArchiveReader.Position at, List<String> entries) {
        List<String> jars = entries.stream().filter(FileNames::isJar).toList();
        if (jars.isEmpty() || !FileNames.isJar(at.path())) {
            return List.of();
        }
        Predicate<String> isLoaded = NestedJars.onClassPath(
                at.path(), marker -> zip.stream().map(ZipEntry::getName).anyMatch(marker));
        boolean isProgram = at.way().isEmpty() && hasMainClass(zip);
        return jars.stream()
                .filter(isLoaded.negate())
                .map(name -> new Found(at.entry(name).path(), isProgram))
                .toList();
    }

    static boolean hasMainClass(ZipFile zip) {
        ZipEntry manifest = zip.getEntry(JarFile.MANIFEST_NAME);
        return manifest != null
                && MAIN_CLASS.matcher(ZipReader.headOf(zip, manifest)).find();
    }

    /** Takes out of the harvests the natives that would not be loaded, and records each stray jar. With no classes, there is no application. */
    static void settle(List<Harvest> harvests) {
        List<Found> all =
                harvests.stream().flatMap(harvest -> harvest.strays.stream()).toList();
        if (all.isEmpty() || harvests.stream().noneMatch(harvest -> harvest.others.hasClasses())) {
            return;
        }
        Set<String> prefixes = all.stream().map(Found::path).collect(toSet());
        Predicate<String> isStray = path -> liesInAny(path, prefixes);
        Set<String> elsewhere = harvests.stream()
                .flatMap(harvest -> harvest.files.stream())
                .filter(file -> file.isInJar() && !isStray.test(file.path()))
                .map(StrayJars::entryOf)
                .collect(toSet());
        Supplier<Boolean> opensNone = Once.of(() -> usesBindingsAndOpensNoJar(harvests, isStray));
        for (Harvest harvest : harvests) {
            harvest.files.removeIf(file -> isStray.test(file.path()) && elsewhere.contains(entryOf(file)));
            for (Found found : harvest.strays) {
                StrayJar unknown = new StrayJar(harvest.input, found.path(), StrayJar.Loading.UNKNOWN, List.of());
                List<NativeFile> natives = harvest.files.stream()
                        .filter(file ->
                                unknown.holds(file.path()) && file.loader().isPresent())
                        .toList();
                if (found.isInProgram() && !natives.isEmpty() && opensNone.get()) {
                    harvest.files.removeAll(natives);
                    harvest.metadata.strays.add(
                            new StrayJar(harvest.input, found.path(), StrayJar.Loading.NEVER, natives));
                } else {
                    harvest.metadata.strays.add(unknown);
                }
            }
        }
    }

    private static boolean liesInAny(String path, Set<String> jars) {
        for (int end = path.indexOf("!/"); end >= 0; end = path.indexOf("!/", end + 1)) {
            if (jars.contains(path.substring(0, end))) {
                return true;
            }
        }
        return false;
    }

    private static String entryOf(NativeFile file) {
        return file.path().substring(file.archive().length());
    }

    /** The loaders' own classes are left out: they unpack natives from the class path, and add nothing to it. */
    private static boolean usesBindingsAndOpensNoJar(List<Harvest> harvests, Predicate<String> isStray) {
        AtomicBoolean usesBindings = new AtomicBoolean();
        BiFunction<byte[], String, Optional<String>> opener = (bytes, path) -> {
            String entry = path.substring(path.lastIndexOf("!/") + 2);
            if (isStray.test(path) || JvmLoader.ofClass(entry).isPresent()) {
                return Optional.empty();
            }
            String text = new String(bytes, ISO_8859_1);
            usesBindings.compareAndSet(false, CudaTraces.bindingsIn(text).isPresent());
            return NestedJars.mayBeOpenedBy(text) ? Optional.of(path) : Optional.empty();
        };
        try {
            for (Harvest harvest : harvests) {
                if (!harvest.unreadable.isEmpty()) {
                    return false;
                }
                for (Path file : harvest.filesWithClasses()) {
                    if (ClassFiles.first(file, opener).isPresent()) {
                        return false;
                    }
                }
            }
        } catch (IOException e) {
            // The class that could not be read may be the one that opens it.
            return false;
        }
        return usesBindings.get();
    }
}
