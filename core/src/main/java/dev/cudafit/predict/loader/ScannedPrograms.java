package dev.cudafit.predict.loader;

import static java.util.function.Predicate.not;

import dev.cudafit.base.FilePath;
import dev.cudafit.model.code.Exports;
import dev.cudafit.model.code.Symbols;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The programs among the files that are being checked, as hosts of the libraries among them. */
final class ScannedPrograms {
    /** For each file, the programs that start with it. */
    private final Map<FilePath, List<Load>> linkers = new HashMap<>();

    /** All that the programs start with which may open any library. Hundreds of programs share most of it. */
    private final Map<FilePath, Mapped> ofOpeners = new LinkedHashMap<>();

    /** A program that the user named beside a library is taken for its host, whether or not it is seen to open any. */
    ScannedPrograms(List<Load> named, List<Load> others) {
        Map<FilePath, Boolean> opens = new HashMap<>();
        named.forEach(this::addOpener);
        for (Load program : others) {
            if (program.atStart().stream()
                    .anyMatch(file -> opens.computeIfAbsent(file.realPath(), any -> opensLibraries(file)))) {
                addOpener(program);
            }
        }
        Stream.concat(named.stream(), others.stream())
                .forEach(program -> program.atStart()
                        .forEach(file -> linkers.computeIfAbsent(file.realPath(), any -> new ArrayList<>())
                                .add(program)));
    }

    private void addOpener(Load program) {
        program.atStart().forEach(file -> ofOpeners.putIfAbsent(file.realPath(), file));
    }

    /** The system's and NVIDIA's libraries open only their own parts. */
    private static boolean opensLibraries(Mapped file) {
        return !file.isBaseLibrary()
                && file.located().nvidiaName().isEmpty()
                && file.located().symbols().filter(Symbols::opensLibraries).isPresent();
    }

    boolean startWith(FilePath file) {
        return linkers.containsKey(file);
    }

    boolean mayHost(FilePath library) {
        return !ofOpeners.isEmpty() || startWith(library);
    }

    boolean define(FilePath library, String symbol) {
        long name = Exports.hash(symbol);
        return aroundAHostOf(library)
                .flatMap(file -> file.located().symbols().stream())
                .anyMatch(symbols -> symbols.defines(name, Optional.empty()));
    }

    /** A library of this SONAME that a host has loaded already. */
    Optional<Located> loaded(FilePath library, String soname) {
        if (!mayHost(library)) {
            return Optional.empty();
        }
        return aroundAHostOf(library)
                .filter(file -> file.linkage().soname().orElse(file.name()).equals(soname))
                .map(Mapped::located)
                .findFirst();
    }

    private Stream<Mapped> aroundAHostOf(FilePath library) {
        return Stream.concat(
                        linkers.getOrDefault(library, List.of()).stream()
                                .flatMap(program -> program.atStart().stream()),
                        ofOpeners.values().stream())
                .filter(not(file -> file.realPath().equals(library)));
    }
}
