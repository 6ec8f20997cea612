package dev.cudafit.predict.loader;

import static java.util.function.Predicate.not;

import dev.cudafit.base.FilePath;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.code.Linkage;
import dev.cudafit.model.machine.Disk;
import dev.cudafit.model.machine.Glibc;
import dev.cudafit.model.machine.LoaderSetup;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.machine.Tuning;
import dev.cudafit.predict.loader.Lookup.Probe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The places where a loader looks for a name, in order. It keeps what it finds, and is for one thread. */
final class SearchOrder {
    private final Machine machine;
    private final LoaderSetup setup;
    private final List<String> libraryPath;
    private final Tuning tuning;

    /** Those for the processor, which come before each folder. */
    private final List<String> subfolders;

    /** Subfolders for a better processor, which the cache may lead to if the machine's is not known. */
    private final List<String> unsuited;

    private final IdentityHashMap<Disk, Map<FilePath, SearchFolder>> folders = new IdentityHashMap<>();
    private final IdentityHashMap<Disk, Map<RunPath, List<SearchFolder>>> runPaths = new IdentityHashMap<>();
    private final Map<Route, Map<String, Lookup>> lookups = new HashMap<>();
    private final IdentityHashMap<Mapped, Route> routes = new IdentityHashMap<>();

    private record RunPath(FilePath origin, List<String> entries) {}

    /** All that the file which asks, and those that loaded it, add to glibc's search. */
    private record Route(
            List<SearchFolder> rpath,
            List<SearchFolder> libraryPath,
            List<SearchFolder> runpath,
            boolean skipsDefaultFolders) {}

    private SearchOrder(Machine machine, Tuning tuning, List<String> subfolders, List<String> unsuited) {
        this.machine = machine;
        this.setup = machine.loader();
        this.libraryPath = LoaderSetup.entries(machine.environment(), machine.platform());
        this.tuning = tuning;
        this.subfolders = subfolders;
        this.unsuited = unsuited;
    }

    /** One order; or, if the machine's processor is not known, that of the plainest and then that of the richest. */
    static List<SearchOrder> possibleOn(Machine machine, Glibc glibc) {
        List<Tuning> tunings = Tuning.possible(
                machine.platform().cpu(), glibc, machine.loader().processor());
        if (machine.platform().isWindows()) {
            return List.of(new SearchOrder(machine, tunings.get(0), List.of(), List.of()));
        }
        List<SearchOrder> orders = new ArrayList<>();
        for (Tuning tuning : tunings) {
            List<String> subfolders = tuning.subfolders();
            List<String> unsuited = new ArrayList<>(
                    tunings.size() == 1 ? List.of() : tunings.get(1).subfolders());
            unsuited.removeAll(subfolders);
            orders.add(new SearchOrder(machine, tuning, subfolders, unsuited));
        }
        return List.copyOf(orders);
    }

    /** {@code main} is the program, where it is known. */
    Lookup lookUp(String name, Optional<Mapped> by, Optional<Mapped> main) {
        if (machine.platform().isWindows()) {
            return new Lookup(windows(name, by, main));
        }
        if (name.contains("/")) {
            return new Lookup(List.of(exactly(diskOf(name, by), expand(name, by), Step.NAMED)));
        }
        Route route = by.isEmpty() ? routeOf(by, main) : routes.computeIfAbsent(by.get(), any -> routeOf(by, main));
        return lookups.computeIfAbsent(route, any -> new HashMap<>())
                .computeIfAbsent(name, any -> new Lookup(glibc(name, route)));
    }

    /** An RPATH is inherited from whoever loaded the file; a RUNPATH is not, and cancels RPATHs. */
    private Route routeOf(Optional<Mapped> by, Optional<Mapped> main) {
        Linkage linkage = by.map(Mapped::linkage).orElse(Linkage.NONE);
        List<SearchFolder> rpath = new ArrayList<>();
        if (linkage.runpath().isEmpty()) {
            Set<Mapped> chain = new LinkedHashSet<>();
            for (Optional<Mapped> link = by; link.isPresent(); link = link.get().parent()) {
                chain.add(link.get());
            }
            main.ifPresent(chain::add);
            for (Mapped owner : chain) {
                if (owner.linkage().runpath().isEmpty()) {
                    rpath.addAll(runPathOf(owner));
                }
            }
        }
        List<SearchFolder> ofVariable = new ArrayList<>();
        libraryPath.forEach(entry -> ofVariable.add(folderOf(entry, main)));
        return new Route(
                rpath,
                ofVariable,
                linkage.runpath().isEmpty() ? List.of() : runPathOf(by.orElseThrow()),
                linkage.skipsDefaultFolders());
    }

    /** As in the ld.so manual. */
    private List<Probe> glibc(String name, Route route) {
        List<Probe> probes = new ArrayList<>();
        route.rpath().forEach(folder -> probes.add(new Probe(folder, name, Step.RPATH)));
        route.libraryPath().forEach(folder -> probes.add(new Probe(folder, name, Step.LIBRARY_PATH)));
        route.runpath().forEach(folder -> probes.add(new Probe(folder, name, Step.RUNPATH)));
        FilePath cached = setup.cache().get(name);
        if (cached != null
                && unsuited.stream()
                        .noneMatch(subfolder -> cached.parent().toString().endsWith("/" + subfolder))
                && !(route.skipsDefaultFolders()
                        && setup.defaultFolders().stream().anyMatch(cached::startsWith))) {
            probes.add(exactly(machine, cached, Step.CACHE));
        }
        if (!route.skipsDefaultFolders()) {
            setup.defaultFolders()
                    .forEach(folder -> probes.add(new Probe(folder(machine, folder), name, Step.DEFAULT_FOLDER)));
        }
        return probes;
    }

    private List<SearchFolder> runPathOf(Mapped owner) {
        return runPaths.computeIfAbsent(owner.located().disk(), any -> new HashMap<>())
                .computeIfAbsent(
                        new RunPath(owner.origin(), owner.runPath()),
                        any -> owner.runPath().stream()
                                .map(entry -> folderOf(entry, Optional.of(owner)))
                                .toList());
    }

    private SearchFolder folderOf(String entry, Optional<Mapped> owner) {
        return folder(diskOf(entry, owner), expand(entry, owner));
    }

    private SearchFolder folder(Disk disk, FilePath path) {
        return folders.computeIfAbsent(disk, any -> new HashMap<>())
                .computeIfAbsent(path, any -> new SearchFolder(disk, path, subfolders));
    }

    /** For a whole path, beside which no subfolder is searched. */
    private static Probe exactly(Disk disk, FilePath file, Step step) {
        return new Probe(new SearchFolder(disk, file.parent(), List.of()), file.name(), step);
    }

    /** $ORIGIN leads to wherever its file lies, which for a file that is being checked is not on the machine. */
    private Disk diskOf(String entry, Optional<Mapped> owner) {
        return owner.isPresent() && entry.contains("ORIGIN")
                ? owner.get().located().disk()
                : machine;
    }

    private FilePath expand(String entry, Optional<Mapped> owner) {
        return setup.expand(entry, owner.map(Mapped::origin).orElse(FilePath.ROOT), tuning);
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
                .forEach(file ->
                        probes.add(exactly(file.located().disk(), file.origin().resolve(name), Step.OWN_FOLDER)));
        setup.defaultFolders()
                .forEach(folder -> probes.add(exactly(machine, folder.resolve(name), Step.DEFAULT_FOLDER)));
        probes.add(exactly(machine, setup.workingFolder().resolve(name), Step.WORKING_FOLDER));
        libraryPath.stream()
                .filter(not(String::isBlank))
                .forEach(entry -> probes.add(
                        exactly(machine, setup.workingFolder().resolve(entry).resolve(name), Step.PATH)));
        return probes;
    }
}
