package dev.cudafit.predict.loader;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.machine.Disk;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.machine.Snapshot;
import dev.cudafit.model.workload.CudaFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Follows what the checked files link to, to any depth. On an examined machine its loader decides. Otherwise only the
 * run paths that are relative to a file lead anywhere. In both cases a checked file of the right name will do.
 */
public final class Dependencies {
    private final Optional<Machine> examined;
    private final List<NativeFile> scanned;
    private final LibrarySource source;
    private final SystemLibraries system;
    private final Map<Platform, ScannedFiles> loaders = new HashMap<>();
    private final IdentityHashMap<NativeFile, Optional<Load>> loads = new IdentityHashMap<>();
    private final IdentityHashMap<NativeFile, Closure> closures = new IdentityHashMap<>();
    private final IdentityHashMap<Disk, Map<FilePath, NativeFile>> onDisk = new IdentityHashMap<>();
    private final Set<NativeFile> checked = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<String, List<NativeFile>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Dependencies(Optional<Machine> examined, List<NativeFile> scanned, LibrarySource source) {
        this.examined = examined;
        this.scanned = scanned;
        this.source = source;
        this.system = new SystemLibraries(source);
        checked.addAll(scanned);
        for (NativeFile file : scanned) {
            if (file.binary().platform().isPresent()) {
                Stream.concat(Stream.of(file.fileName()), file.binary().linkage().soname().stream())
                        .distinct()
                        .forEach(name -> byName.computeIfAbsent(name, any -> new ArrayList<>())
                                .add(file));
            }
        }
    }

    /** The checked files, as the loader of a platform meets them. */
    public ScannedFiles filesOn(Platform platform) {
        return loaders.computeIfAbsent(
                platform,
                any -> new ScannedFiles(
                        isExamined(platform) ? examined.orElseThrow() : Snapshot.empty(platform),
                        scanned,
                        this::locate));
    }

    /** What the loader does with a checked file on a machine that is only described, where nothing but the checked files' own libraries is found. */
    Optional<OwnLibraries> ownLibrariesOf(NativeFile file) {
        return file.binary()
                .platform()
                .filter(platform -> !isExamined(platform) && !platform.isWindows())
                .flatMap(platform -> load(file))
                .map(load -> new OwnLibraries(load, source));
    }

    /** What the examined machine's loader does with a checked file. */
    public Optional<Load> loadOnMachine(NativeFile file) {
        return file.binary().platform().filter(this::isExamined).flatMap(platform -> load(file));
    }

    public Closure of(NativeFile file) {
        return closures.computeIfAbsent(file, root -> new Walk(root).finish());
    }

    private boolean isExamined(Platform platform) {
        return examined.map(machine -> machine.platform().equals(platform)).orElse(false);
    }

    private Optional<Load> load(NativeFile file) {
        return loads.computeIfAbsent(
                file,
                any -> file.binary()
                        .platform()
                        .flatMap(platform -> filesOn(platform).load(file)));
    }

    /** Also notes where the checked file lies, so that a link to it does not have it read again. */
    private Optional<Located> locate(NativeFile file) {
        Optional<Located> located = source.locate(file);
        located.ifPresent(
                found -> filesOf(found.disk()).putIfAbsent(found.file().realPath(), file));
        return located;
    }

    private Map<FilePath, NativeFile> filesOf(Disk disk) {
        return onDisk.computeIfAbsent(disk, any -> new HashMap<>());
    }

    /** The checked files of a name that lie nearest to the file that needs it. */
    private List<NativeFile> nearest(String name, NativeFile needer) {
        List<NativeFile> copies = byName.getOrDefault(name, List.of()).stream()
                .filter(copy -> copy.binary().platform().equals(needer.binary().platform()) && copy.mayServe(needer))
                .toList();
        if (copies.size() <= 1) {
            return copies;
        }
        int most = copies.stream().mapToInt(needer::sharedFolders).max().orElse(0);
        return copies.stream()
                .filter(copy -> needer.sharedFolders(copy) == most)
                .toList();
    }

    /** A file that was reached, with its place in the simulated process if it has one. */
    private record Reached(NativeFile file, Optional<Mapped> mapped) {}

    /** The search from one file. A library's own needs depend on who loaded it, since an RPATH is inherited. */
    private final class Walk {
        private final NativeFile root;
        private final boolean isOnMachine;
        private final List<NativeFile> files = new ArrayList<>();
        private final Set<NativeFile> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Queue<Reached> pending = new ArrayDeque<>();
        private final Set<Closure.Unread> unread = new LinkedHashSet<>();
        private final Set<String> openers = new LinkedHashSet<>();
        private final Set<String> missing = new LinkedHashSet<>();
        private final Set<Mapped> preloads = new HashSet<>();

        Walk(NativeFile root) {
            this.root = root;
            this.isOnMachine = root.binary()
                    .platform()
                    .filter(Dependencies.this::isExamined)
                    .isPresent();
        }

        Closure finish() {
            reachChecked(root);
            followPreloads();
            for (Reached next = pending.poll(); next != null; next = pending.poll()) {
                NativeFile needer = next.file();
                List<Request> requests = next.mapped().map(Mapped::requests).orElse(List.of());
                requests.forEach(request -> follow(needer, request.name(), Optional.of(request.answer())));
                if (requests.isEmpty()) {
                    needer.binary().linkage().allNeeded().forEach(name -> follow(needer, name, Optional.empty()));
                }
            }
            return new Closure(List.copyOf(files), List.copyOf(unread), List.copyOf(openers), List.copyOf(missing));
        }

        /** A preload is a part of every process that has a loader. */
        private void followPreloads() {
            Machine machine = examined.orElse(null);
            boolean isStarted = root.binary().kind() == Binary.Kind.PROGRAM
                    ? root.binary().linkage().interpreter().isPresent()
                    : root.wasNamed();
            if (machine == null
                    || !isStarted
                    || machine.loader().preloads(machine.environment()).isEmpty()) {
                return;
            }
            for (Mapped library : loadOnMachine(root).map(Load::preloaded).orElse(List.of())) {
                preloads.add(library);
                follow(root, library.name(), Optional.of(new Request.Found(library)));
            }
        }

        private void reachChecked(NativeFile file) {
            List<String> needed = file.binary().linkage().allNeeded();
            // Jars also hold builds for musl, Android and the BSDs, which no machine with CUDA loads.
            boolean isForOtherLibc = !file.wasNamed() && needed.stream().anyMatch(SystemNames.OTHER_LIBC::has);
            if (isForOtherLibc
                    || (needed.stream().allMatch(Walk::isNeverRead)
                            && file.binary().linkage().auxiliaries().isEmpty())) {
                add(file);
            } else {
                reach(file, load(file).map(Load::root));
            }
        }

        private void reach(NativeFile file, Optional<Mapped> mapped) {
            if (add(file)) {
                pending.add(new Reached(file, mapped));
            }
        }

        private boolean add(NativeFile file) {
            return seen.add(file) && files.add(file);
        }

        /** The C runtime and the process's host hold no CUDA, and the driver is judged as a part of the machine. */
        private static boolean isNeverRead(String name) {
            return SystemNames.BASE_LIBRARY.has(name)
                    || SystemNames.WINDOWS_LIBRARY.has(name)
                    || SystemNames.HOST_LIBRARY.has(name)
                    || Libraries.recognise(name)
                            .filter(known -> known.library().role() == Library.Role.DRIVER)
                            .isPresent();
        }

        private void follow(NativeFile needer, String name, Optional<Request.Answer> answer) {
            if (isNeverRead(name)) {
                return;
            }
            // Where the loader takes any checked file of that name, several may be builds for different GPUs.
            if (answer.orElse(null) instanceof Request.Found found
                    && found.library().step() != Step.NEIGHBOUR
                    && !(found.library().located().disk() instanceof ScannedFiles)) {
                take(needer, name, found.library());
                return;
            }
            List<NativeFile> copies = nearest(name, needer);
            if (copies.size() == 1) {
                reachChecked(copies.get(0));
            } else if (copies.isEmpty() && Libraries.recognise(name).isEmpty()) {
                if (isOnMachine
                        && answer.filter(known -> !(known instanceof Request.Assumed))
                                .isPresent()) {
                    missing.add(name);
                } else if (answer.orElse(null) instanceof Request.Broken broken) {
                    unread.add(new Closure.Unread(
                            broken.file().shownPath(),
                            neededBy(needer) + broken.file().file().fault().orElseThrow(),
                            true));
                } else {
                    takeAsSystems(needer, name, "it was not found beside that file");
                }
            }
        }

        private void take(NativeFile needer, String name, Mapped library) {
            Located located = library.located();
            boolean isSystems = library.step() == Step.CACHE || library.step() == Step.DEFAULT_FOLDER;
            NativeFile file = filesOf(located.disk()).get(located.file().realPath());
            boolean wasChecked = file != null && checked.contains(file);
            boolean isMachinesNvidias =
                    isOnMachine && !wasChecked && located.nvidiaName().isPresent();
            if (isMachinesNvidias
                    && located.nvidiaName().orElseThrow().library().role() != Library.Role.KERNELS) {
                return;
            }
            if (file == null) {
                try {
                    file = source.read(located, root.input()).orElse(null);
                } catch (IOException e) {
                    unread.add(new Closure.Unread(located.shownPath(), neededBy(needer) + e.getMessage(), true));
                    return;
                }
                if (file == null) {
                    takeRecorded(needer, name, library, isSystems);
                    return;
                }
                filesOf(located.disk()).put(located.file().realPath(), file);
            }
            if (isSystems && !wasChecked && SystemLibraries.useOf(file) == SystemLibraries.CudaUse.OPTIONAL) {
                openers.add(name);
                pendOnly(file, library);
            } else if (isMachinesNvidias && !CudaFile.of(file).hasKernels()) {
                pendOnly(file, library);
            } else {
                reach(file, Optional.of(library));
            }
        }

        /** Follows a library's needs, and leaves the library itself unjudged. */
        private void pendOnly(NativeFile file, Mapped library) {
            if (seen.add(file)) {
                pending.add(new Reached(file, Optional.of(library)));
            }
        }

        /** A snapshot records what a library links to, but not its code. */
        private void takeRecorded(NativeFile needer, String name, Mapped library, boolean isSystems) {
            String why = "a snapshot does not hold its code";
            boolean linksToCuda = library.linkage().allNeeded().stream()
                    .anyMatch(other -> Libraries.recognise(other).isPresent());
            // Sites preload allocators and monitors into everything, which must not put every program in doubt.
            if (library.located().nvidiaName().isPresent() || (preloads.contains(library) && !linksToCuda)) {
                return;
            }
            if (SystemNames.isPartOfSystem(name) || (isSystems && !linksToCuda)) {
                takeAsSystems(needer, name, why);
            } else {
                unread.add(new Closure.Unread(name, neededBy(needer) + why, false));
            }
        }

        private void takeAsSystems(NativeFile needer, String name, String whyUnread) {
            switch (system.useOf(name, needer.binary().linkage())) {
                case NONE -> {}
                case OPTIONAL -> openers.add(name);
                case POSSIBLE -> unread.add(new Closure.Unread(name, neededBy(needer) + whyUnread, false));
            }
        }

        private static String neededBy(NativeFile needer) {
            return needer.fileName() + " links to it, and ";
        }
    }
}
