package dev.cudafit.loader;

import dev.cudafit.catalog.SystemNames;
import dev.cudafit.facts.Exports;
import dev.cudafit.facts.Symbols;
import dev.cudafit.model.FilePath;
import dev.cudafit.model.Once;
import dev.cudafit.model.Platform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Symbols that a file imports and the process does not define, as {@code RTLD_NOW} would find them.
 *
 * @param provider the library that should have defined them, where the file records that
 * @param missing names of symbols, or of symbol versions such as GLIBCXX_3.4.29
 */
public record Binding(Mapped consumer, Optional<Mapped> provider, List<String> missing, boolean areVersions) {
    /** {@code isSupplied} says which symbols the process may get from elsewhere. */
    public static List<Binding> unresolved(
            Load load, List<Mapped> consumers, Platform platform, Predicate<String> isSupplied) {
        // Any definition will do, so a file is read only if the earlier ones lack it. The system's are the largest.
        List<Supplier<Optional<Symbols>>> scope = new ArrayList<>();
        for (Mapped file : platform.isWindows() ? List.<Mapped>of() : load.all()) {
            scope.add(file.located().nvidiaName().isPresent() ? 0 : scope.size(), Once.of(file.located()::symbols));
        }
        Supplier<Boolean> seesAll = Once.of(() -> seesAll(load));
        List<Binding> failures = new ArrayList<>();
        for (Mapped file : consumers) {
            List<Binding> versions = file.located()
                    .symbolVersions()
                    .map(known -> versions(file, known))
                    .orElse(List.of());
            failures.addAll(versions.isEmpty() ? symbols(file, scope, seesAll, isSupplied) : versions);
        }
        return failures;
    }

    private static List<Binding> symbols(
            Mapped file,
            List<Supplier<Optional<Symbols>>> scope,
            Supplier<Boolean> seesAll,
            Predicate<String> isSupplied) {
        Map<Optional<Mapped>, List<String>> missing = new LinkedHashMap<>();
        Map<String, Optional<Mapped>> providers = new HashMap<>();
        for (Symbols.Import wanted : unsettledImports(file)) {
            Optional<Mapped> provider =
                    wanted.library().flatMap(name -> providers.computeIfAbsent(name, any -> provider(file, name)));
            Optional<Symbols> offered = provider.flatMap(
                            library -> library.located().symbols())
                    .filter(known -> known.exports().isPresent());
            boolean isMissing = wanted.library().isPresent()
                    ? offered.isPresent() && !isDefined(wanted, offered, scope, isSupplied)
                    : !isDefined(wanted, offered, scope, isSupplied) && seesAll.get();
            if (isMissing) {
                missing.computeIfAbsent(provider, any -> new ArrayList<>()).add(wanted.name());
            }
        }
        return missing.entrySet().stream()
                .map(group -> new Binding(file, group.getKey(), group.getValue(), false))
                .toList();
    }

    /**
     * The C and C++ runtimes never drop a symbol from a version. So versions settle what they need of each other, and
     * what NVIDIA's libraries need of them, and most of those files need not be read further.
     */
    private static List<Symbols.Import> unsettledImports(Mapped file) {
        List<String> needed = file.linkage().allNeeded();
        List<String> settled = file.located().nvidiaName().isPresent()
                ? needed.stream().filter(SystemNames.BASE_LIBRARY::has).toList()
                : List.of();
        if (SystemNames.BASE_LIBRARY.has(file.name())
                ? !isPartOfAnotherGlibc(file)
                : !needed.isEmpty() && settled.equals(needed)) {
            return List.of();
        }
        return file.located().symbols().map(Symbols::imports).orElse(List.of()).stream()
                .filter(wanted -> !settled.contains(wanted.library().orElse("")))
                .toList();
    }

    /** The parts of glibc also call each other through a private version, whose symbols change with each release. */
    private static boolean isPartOfAnotherGlibc(Mapped file) {
        FilePath folder = file.located().file().realPath().parent();
        return file.located().symbolVersions().stream()
                .flatMap(symbols -> symbols.neededVersions().entrySet().stream())
                .filter(needs -> needs.getValue().contains("GLIBC_PRIVATE"))
                .flatMap(needs -> provider(file, needs.getKey()).stream())
                .anyMatch(provider ->
                        !provider.located().file().realPath().parent().equals(folder));
    }

    /** Those of some imports that name a library, and that this copy of it lacks. */
    public static List<String> missingFrom(Located library, List<Symbols.Import> imports, String soname) {
        return imports.stream()
                .filter(wanted ->
                        wanted.library().filter(soname::equalsIgnoreCase).isPresent())
                .filter(wanted -> library.symbols()
                        .filter(known -> known.exports().isPresent()
                                && !known.defines(Exports.hash(wanted.name()), wanted.version()))
                        .isPresent())
                .map(Symbols.Import::name)
                .toList();
    }

    /** Whether the consumer reaches its provider through one of these. */
    public boolean isThrough(Set<Request> requests) {
        return consumer.requests().stream()
                .anyMatch(
                        request -> requests.contains(request) && request.found().equals(provider));
    }

    /** The libraries whose symbols are not known, so that a missing one could go unnoticed. */
    public static List<Mapped> unchecked(Load load) {
        return load.closure().stream()
                .filter(file ->
                        !file.located().disk().knowsExports(file.located().file()))
                .toList();
    }

    /** A library whose symbols cannot be read may define any. */
    private static boolean seesAll(Load load) {
        return load.unmet().stream().allMatch(request -> request.manner() == Request.Manner.COMPANION)
                && unchecked(load).isEmpty()
                && load.closure().stream()
                        .allMatch(file -> file.located().symbols().isPresent());
    }

    private static boolean isDefined(
            Symbols.Import wanted,
            Optional<Symbols> provider,
            List<Supplier<Optional<Symbols>>> scope,
            Predicate<String> isSupplied) {
        long name = Exports.hash(wanted.name());
        if (provider.isPresent() ? provider.get().defines(name, wanted.version()) : isSupplied.test(wanted.name())) {
            return true;
        }
        for (Supplier<Optional<Symbols>> file : scope) {
            Optional<Symbols> symbols = file.get();
            if (symbols.isPresent() && symbols.get().defines(name, wanted.version())) {
                return true;
            }
        }
        return false;
    }

    /** The loader lets a library that defines no versions at all pass. */
    private static List<Binding> versions(Mapped file, Symbols symbols) {
        List<Binding> failures = new ArrayList<>();
        new TreeMap<>(symbols.neededVersions()).forEach((name, needed) -> {
            Optional<Mapped> provider = provider(file, name);
            Set<String> defined = provider.flatMap(library -> library.located().symbolVersions())
                    .map(Symbols::definedVersions)
                    .orElse(Set.of());
            List<String> missing = needed.stream()
                    .filter(version -> !defined.isEmpty() && !defined.contains(version))
                    .distinct()
                    .toList();
            if (!missing.isEmpty()) {
                failures.add(new Binding(file, provider, missing, true));
            }
        });
        return failures;
    }

    private static Optional<Mapped> provider(Mapped file, String name) {
        return file.requests().stream()
                .filter(request -> request.name().equalsIgnoreCase(name))
                .findFirst()
                .flatMap(Request::found);
    }
}
