package dev.cudafit.loader;

import static java.util.function.Predicate.not;

import dev.cudafit.catalog.SystemNames;
import dev.cudafit.facts.Linkage;
import dev.cudafit.machine.Disk;
import dev.cudafit.machine.LoaderSetup;
import dev.cudafit.machine.Machine;
import dev.cudafit.model.FilePath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The places where a loader looks for a name, in order. */
record SearchOrder(Machine machine, LoaderSetup setup, List<String> libraryPath) {
    /** A file to try. */
    record Probe(Disk disk, FilePath path, Step step) {}

    SearchOrder(Machine machine) {
        this(machine, machine.loader(), LoaderSetup.entries(machine.environment(), machine.platform()));
    }

    /** {@code main} is the program, where it is known. */
    List<Probe> probes(String name, Optional<Mapped> by, Optional<Mapped> main) {
        return machine.platform().isWindows() ? windows(name, by, main) : glibc(name, by, main);
    }

    /** As in the ld.so manual. An RPATH is inherited from whoever loaded the file; a RUNPATH is not, and cancels RPATHs. */
    private List<Probe> glibc(String name, Optional<Mapped> by, Optional<Mapped> main) {
        if (name.contains("/")) {
            return List.of(probe(name, by, "", Step.NAMED));
        }
        List<Probe> probes = new ArrayList<>();
        Linkage linkage = by.map(Mapped::linkage).orElse(Linkage.NONE);
        if (linkage.runpath().isEmpty()) {
            Set<Mapped> chain = new LinkedHashSet<>();
            for (Optional<Mapped> link = by; link.isPresent(); link = link.get().parent()) {
                chain.add(link.get());
            }
            main.ifPresent(chain::add);
            chain.stream()
                    .filter(owner -> owner.linkage().runpath().isEmpty())
                    .forEach(owner -> searched(owner.linkage().rpath())
                            .forEach(entry -> probes.add(probe(entry, Optional.of(owner), name, Step.RPATH))));
        }
        libraryPath.forEach(entry -> probes.add(probe(entry, main, name, Step.LIBRARY_PATH)));
        searched(linkage.runpath()).forEach(entry -> probes.add(probe(entry, by, name, Step.RUNPATH)));
        FilePath cached = setup.cache().get(name);
        if (cached != null
                && !(linkage.skipsDefaultFolders()
                        && setup.defaultFolders().stream().anyMatch(cached::startsWith))) {
            probes.add(new Probe(machine, cached, Step.CACHE));
        }
        if (!linkage.skipsDefaultFolders()) {
            setup.defaultFolders()
                    .forEach(folder -> probes.add(new Probe(machine, folder.resolve(name), Step.DEFAULT_FOLDER)));
        }
        return List.copyOf(probes);
    }

    /** An empty entry is the working folder, but a path that is wholly empty is ignored. */
    private static List<String> searched(List<String> path) {
        return path.equals(List.of("")) ? List.of() : path;
    }

    /** $ORIGIN leads to wherever its file lies, which for a file that is being checked is not on the machine. */
    private Probe probe(String entry, Optional<Mapped> owner, String name, Step step) {
        Disk disk = owner.filter(any -> entry.contains("ORIGIN"))
                .map(file -> file.located().disk())
                .orElse(machine);
        return new Probe(
                disk,
                setup.expand(entry, owner.map(Mapped::origin).orElse(FilePath.ROOT), machine.platform())
                        .resolve(name),
                step);
    }

    /** Windows takes it from its own folder, whatever copy lies elsewhere. */
    boolean isSystemsOwn(String name) {
        return machine.platform().isWindows() && SystemNames.KNOWN_DLL.has(name);
    }

    /** The safe search order, with the folder of the first file as the application's. NVIDIA's DLLs look beside themselves. */
    private List<Probe> windows(String name, Optional<Mapped> by, Optional<Mapped> main) {
        List<Probe> probes = new ArrayList<>();
        Optional<Mapped> first = by;
        while (first.flatMap(Mapped::parent).isPresent()) {
            first = first.get().parent();
        }
        Stream.concat(main.stream(), first.stream())
                .filter(any -> !isSystemsOwn(name))
                .forEach(file -> probes.add(
                        new Probe(file.located().disk(), file.origin().resolve(name), Step.OWN_FOLDER)));
        setup.defaultFolders()
                .forEach(folder -> probes.add(new Probe(machine, folder.resolve(name), Step.DEFAULT_FOLDER)));
        probes.add(new Probe(machine, setup.workingFolder().resolve(name), Step.WORKING_FOLDER));
        libraryPath.stream()
                .filter(not(String::isBlank))
                .forEach(entry -> probes.add(
                        new Probe(machine, setup.workingFolder().resolve(entry).resolve(name), Step.PATH)));
        return probes;
    }
}
