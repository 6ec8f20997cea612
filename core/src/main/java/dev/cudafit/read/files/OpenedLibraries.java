package dev.cudafit.read.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.Once;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Linkage;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.code.Trace;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.HostFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the libraries that a program opens by name from the folders that its run path gives relative to it. Those that lead to
 * CUDA become a part of its input. NVIDIA's own are left out: a program often only tries them.
 */
final class OpenedLibraries {
    private static final Pattern FROM_ORIGIN = Pattern.compile("\\$(?:ORIGIN|\\{ORIGIN})(/[^$]*)?");

    private final Scanner scanner;
    private final UnaryOperator<Path> follow;
    private final Supplier<Set<Path>> inputs;
    private final Map<Path, Optional<Path>> realPaths = new HashMap<>();
    private final Map<Path, Optional<Library>> known = new HashMap<>();
    private final Map<Path, Boolean> holdsOthers = new HashMap<>();
    private final Map<List<Object>, Boolean> seesOthers = new HashMap<>();

    /** {@code folders} are where it searches, {@code own} those of its own run path, and {@code handedOn} where those that it loads do too. */
    private record Library(
            Path path,
            List<String> needed,
            List<Path> own,
            List<Path> folders,
            List<Path> handedOn,
            Supplier<Set<String>> openedOnce) {
        /** Reading them costs all of its constants. */
        Set<String> opened() {
            return openedOnce.get();
        }
    }

    private OpenedLibraries(Scanner scanner, UnaryOperator<Path> follow, List<Path> inputs) {
        this.scanner = scanner;
        this.follow = follow;
        this.inputs = Once.of(
                () -> inputs.stream().flatMap(input -> real(input).stream()).collect(toSet()));
    }

    static void addTo(List<Harvest> harvests, List<Path> inputs, Scanner scanner, UnaryOperator<Path> follow) {
        // An image's files are chosen by a search of the whole image.
        if (!inputs.stream().allMatch(LocalPaths::isOnThisMachine)) {
            return;
        }
        OpenedLibraries search = new OpenedLibraries(scanner, follow, inputs);
        Set<Path> taken = new HashSet<>();
        for (Harvest harvest : harvests) {
            // A program may open a library of its folder, whose own run path leads out of the input.
            boolean leadsOut =
                    harvest.files.stream().anyMatch(file -> !file.wasNamed() && search.seesOtherLibraries(file));
            for (int index = 0, count = harvest.files.size(); index < count; index++) {
                NativeFile file = harvest.files.get(index);
                if (!file.isInArchive()
                        && (file.wasNamed() || file.binary().kind() == Binary.Kind.PROGRAM)
                        && (leadsOut || search.seesOtherLibraries(file))
                        && search.addOpenedBy(file, harvest, taken)) {
                    harvest.files.set(index, file.with(file.binary().with(Set.of(Trace.OPENS_CUDA))));
                }
            }
        }
    }

    /** True if it links to no CUDA, and a library that it links to opens some. Libraries offer that to those who ask, so it is not judged. */
    private boolean addOpenedBy(NativeFile file, Harvest harvest, Set<Path> taken) {
        // What a library finds depends on the program whose RPATH it inherits.
        known.clear();
        Optional<Library> program = searcher(file).flatMap(path -> read(path, List.of()));
        if (program.isEmpty()) {
            return false;
        }
        Set<Library> linked = closure(program.get(), Library::needed);
        Set<Library> opened = closure(program.get(), Library::opened);
        for (Library library : opened) {
            if (!linked.contains(library) && leadsToCuda(library, linked, harvest)) {
                // Judged by itself, it would not find what lies only on the RPATH that it inherits.
                closure(library, Library::needed).stream()
                        .flatMap(needer -> needer.needed().stream().flatMap(name -> inherited(name, needer).stream()))
                        .forEach(path -> take(path, harvest, taken));
                take(library.path(), harvest, taken);
            }
        }
        boolean linksToCuda = linked.stream()
                .flatMap(library -> library.needed().stream())
                .anyMatch(name -> Libraries.recognise(name).isPresent());
        return !linksToCuda
                && linked.stream()
                        .flatMap(library -> next(library, Library::opened))
                        .anyMatch(library -> !linked.contains(library)
                                && !opened.contains(library)
                                && leadsToCuda(library, linked, harvest));
    }

    /** The real path of a plain file that has a run path, and is not NVIDIA's. */
    private Optional<Path> searcher(NativeFile file) {
        Linkage linkage = file.binary().linkage();
        boolean searches = !file.isInArchive()
                && !(linkage.rpath().isEmpty() && linkage.runpath().isEmpty())
                && Libraries.recognise(file.fileName()).isEmpty()
                && LocalPaths.exists(file.file());
        return searches ? real(LocalPaths.of(file.file())) : Optional.empty();
    }

    private boolean seesOtherLibraries(NativeFile file) {
        Linkage linkage = file.binary().linkage();
        // The files of one folder mostly have the same run path.
        return searcher(file)
                .filter(path -> seesOthers.computeIfAbsent(
                        List.of(path.resolveSibling("."), linkage.rpath(), linkage.runpath()),
                        any -> foldersOf(linkage, path).stream()
                                .anyMatch(folder -> holdsOthers.computeIfAbsent(folder, this::holdsOtherLibraries))))
                .isPresent();
    }

    /** Whether a folder may have a library to open that is not judged anyway. */
    private boolean holdsOtherLibraries(Path folder) {
        if (isInInput(folder)) {
            return false;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.anyMatch(entry -> {
                String name = String.valueOf(entry.getFileName());
                return name.contains(".so")
                        && Libraries.recognise(name).isEmpty()
                        && real(follow.apply(entry))
                                .filter(not(this::isInInput))
                                .isPresent();
            });
        } catch (IOException | UncheckedIOException e) {
            // The loader needs no permission to list it.
            return true;
        }
    }

    private Optional<Path> inherited(String name, Library needer) {
        return find(name, needer.own()).isPresent() ? Optional.empty() : find(name, needer.folders());
    }

    private void take(Path path, Harvest harvest, Set<Path> taken) {
        if (real(path).filter(real -> !isInInput(real) && taken.add(real)).isPresent()) {
            facts(path, harvest).ifPresent(harvest.files::add);
        }
    }

    private boolean leadsToCuda(Library library, Set<Library> linked, Harvest harvest) {
        return closure(library, Library::needed).stream()
                .filter(not(linked::contains))
                .flatMap(one -> facts(one.path(), harvest).stream())
                .anyMatch(one -> CudaFile.of(one).usesCuda());
    }

    private Optional<NativeFile> facts(Path path, Harvest harvest) {
        try {
            return Optional.of(scanner.readLibrary(path, harvest.input));
        } catch (IOException e) {
            harvest.skip(path.toString(), Skipped.Kind.LIBRARY, "it may be opened by name, and " + Failures.reason(e));
            return Optional.empty();
        }
    }

    private Set<Library> closure(Library first, Function<Library, Collection<String>> names) {
        Set<Library> reached = new LinkedHashSet<>(List.of(first));
        Queue<Library> pending = new ArrayDeque<>(reached);
        for (Library library = pending.poll(); library != null; library = pending.poll()) {
            next(library, names).filter(reached::add).forEach(pending::add);
        }
        return reached;
    }

    private Stream<Library> next(Library by, Function<Library, Collection<String>> names) {
        return names.apply(by).stream()
                .filter(name -> Libraries.recognise(name).isEmpty())
                .flatMap(name -> find(name, by.folders()).stream())
                .flatMap(path -> read(path, by.handedOn()).stream());
    }

    private Optional<Path> find(String name, List<Path> folders) {
        return folders.stream()
                .flatMap(folder -> resolve(folder, name).stream())
                .map(follow)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    /** Empty for a file that the loader would not take either. */
    private Optional<Library> read(Path path, List<Path> inherited) {
        return real(path)
                .flatMap(real -> known.computeIfAbsent(
                        real,
                        any -> readPart(real, HostFile::linkage).map(linkage -> describe(linkage, path, inherited))));
    }

    private static <T> Optional<T> readPart(Path file, HostFile.Question<T> reader) {
        try (FileChannel channel = FileChannel.open(file)) {
            return HostFile.read(Bytes.of(channel), reader);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** An RPATH is inherited from whoever loaded the file; a RUNPATH is not, and cancels RPATHs. */
    private Library describe(Linkage linkage, Path path, List<Path> inherited) {
        List<Path> own = foldersOf(linkage, path);
        List<Path> handedOn = linkage.runpath().isEmpty()
                ? Stream.concat(own.stream(), inherited.stream()).distinct().toList()
                : inherited;
        List<Path> folders = linkage.runpath().isEmpty() ? handedOn : own;
        return new Library(path, linkage.needed(), own, folders, handedOn, Once.of(() -> openedBy(path, folders)));
    }

    private Set<String> openedBy(Path file, List<Path> folders) {
        if (folders.isEmpty()) {
            return Set.of();
        }
        return readPart(file, host -> {
                    Set<String> names =
                            host.libraryNames(name -> find(name, folders).isPresent());
                    return names.isEmpty() || host.symbols().opensLibraries() ? names : Set.<String>of();
                })
                .orElse(Set.of());
    }

    private List<Path> foldersOf(Linkage linkage, Path file) {
        return (linkage.runpath().isEmpty() ? linkage.rpath() : linkage.runpath())
                .stream()
                        .map(FROM_ORIGIN::matcher)
                        .filter(Matcher::matches)
                        .flatMap(entry ->
                                resolve(file.resolveSibling("."), "." + requireNonNullElse(entry.group(1), ""))
                                        .stream())
                        .flatMap(folder -> real(follow.apply(folder)).stream())
                        .toList();
    }

    private boolean isInInput(Path real) {
        for (Path path = real; path != null; path = path.getParent()) {
            if (inputs.get().contains(path)) {
                return true;
            }
        }
        return false;
    }

    private static Optional<Path> resolve(Path folder, String names) {
        try {
            return Optional.of(LocalPaths.resolve(folder, names));
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Each costs a system call for every name in it. */
    private Optional<Path> real(Path path) {
        return realPaths.computeIfAbsent(path, OpenedLibraries::resolved);
    }

    private static Optional<Path> resolved(Path path) {
        try {
            return Optional.of(path.toRealPath());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
