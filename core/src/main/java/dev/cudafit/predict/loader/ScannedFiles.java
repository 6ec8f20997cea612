package dev.cudafit.predict.loader;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.FilePath;
import dev.cudafit.base.Memo;
import dev.cudafit.base.Once;
import dev.cudafit.catalog.ComponentId;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Exports;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Symbols;
import dev.cudafit.model.code.Toolkit;
import dev.cudafit.model.code.Trace;
import dev.cudafit.model.machine.Disk;
import dev.cudafit.model.machine.Identity;
import dev.cudafit.model.machine.LibraryFile;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.result.FoundVia;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that are being checked, as a loader would meet them. They need not lie on the machine. */
public final class ScannedFiles implements Disk {
    private static final Pattern NUMBERED = Pattern.compile(".*\\.so(\\.\\d+)+");
    private static final Pattern PLAIN_ARCHIVE = Pattern.compile("(?is).*\\.(zip|tar(\\.\\w+)?|t[gx]z|tbz2?|tzst)");

    /** An archive that is laid out like this is unpacked over a system or prefix, where the loader may well look. */
    private static final Pattern INSTALLED_PLACE = Pattern.compile("(?s)(opt|usr|lib|lib64|.*/usr)/.*");

    private static final Pattern RELEASE_IN_NAME = Pattern.compile("cuda-(\\d\\d\\.\\d)-");

    private final Machine machine;
    private final Searches searches;
    private final Supplier<ScannedPrograms> programs;
    private final IdentityHashMap<NativeFile, Located> files = new IdentityHashMap<>();
    private final Map<String, Memo<Boolean>> offers = new HashMap<>();
    private final Map<FilePath, NativeFile> entries = new HashMap<>();
    private final Map<String, List<NativeFile>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** {@code locate} finds a plain file on this machine's disk, or inside the root. */
    public ScannedFiles(Machine machine, List<NativeFile> scanned, Function<NativeFile, Optional<Located>> locate) {
        this.machine = machine;
        this.searches = new Searches(machine);
        this.programs = Once.of(() -> new ScannedPrograms(
                programs(scanned.stream().filter(NativeFile::wasNamed)),
                programs(scanned.stream().filter(file -> !file.wasNamed()))));
        for (NativeFile file : scanned) {
            if (isLoadable(file)) {
                (file.isInArchive() ? Optional.of(entry(file)) : locate.apply(file)).ifPresent(located -> {
                    files.put(file, located);
                    Stream.concat(Stream.of(file.fileName()), file.binary().linkage().soname().stream())
                            .distinct()
                            .forEach(name -> byName.computeIfAbsent(name, any -> new ArrayList<>())
                                    .add(file));
                });
            }
        }
    }

    private List<Load> programs(Stream<NativeFile> scanned) {
        return scanned.filter(file -> file.binary().kind() == Binary.Kind.PROGRAM
                        && !machine.platform().isWindows())
                .flatMap(file -> load(file).stream())
                .toList();
    }

    /** Jars also hold builds for musl, Android and the BSDs, which only their C library tells apart. */
    private boolean isLoadable(NativeFile file) {
        Binary binary = file.binary();
        return (binary.kind() == Binary.Kind.PROGRAM || binary.kind() == Binary.Kind.SHARED_LIBRARY)
                && binary.platform().equals(Optional.of(machine.platform()))
                && (file.wasNamed() || binary.linkage().needed().stream().noneMatch(SystemNames.OTHER_LIBC::has));
    }

    private Located entry(NativeFile file) {
        FilePath path = FilePath.ROOT.resolve("./" + NativeFile.path(NativeFile.lastName(file.file()), file.entries()));
        entries.put(path, file);
        return new Located(
                this,
                path,
                new LibraryFile(
                        path,
                        file.binary().platform(),
                        file.binary().linkage(),
                        file.binary().refusal()));
    }

    /** Empty for a file that no loader on the machine would be given. */
    public Optional<Load> load(NativeFile file) {
        boolean isProgram = file.binary().kind() == Binary.Kind.PROGRAM;

        Load.Hosting hosting =
                isProgram ? Load.Hosting.PROGRAM : file.isInJar() ? Load.Hosting.JVM : Load.Hosting.DLOPEN;
        return Optional.ofNullable(files.get(file))
                .map(located -> Load.of(searches, List.of(), located, hosting, new Bundle() {
                    @Override
                    public Optional<Located> packed(String name, Mapped requester) {
                        if (!file.isInArchive()) {
                            return Optional.empty();
                        }
                        boolean needsRunPath = isProgram && !machine.platform().isWindows();
                        FilePath folder = requester.located().path().parent();
                        return named(
                                        name,
                                        file,
                                        copy -> copy.isInArchive()
                                                && !(needsRunPath
                                                        && staysWhereUnpacked(copy)
                                                        && !mayBeOnRunPath(copy, requester)))
                                .min(comparing(copy -> !copy.path().parent().equals(folder)))
                                .or(() -> inLoadersFolders(name, file));
                    }

                    @Override
                    public Step stepOf(Located packed) {
                        return packed.disk().equals(ScannedFiles.this) ? Step.BUNDLE : Step.JVM_LOADER;
                    }

                    @Override
                    public Optional<Located> neighbour(String name) {
                        Optional<Located> ofInput = isProgram || file.wasNamed() || !byName.containsKey(name)
                                ? Optional.empty()
                                : named(name, file, other -> other.input().equals(file.input()))
                                        .findFirst();
                        return ofInput.or(() -> isProgram
                                        ? Optional.empty()
                                        : programs.get().loaded(located.file().realPath(), name))
                                .or(() -> inLoadersCache(name, file));
                    }

                    @Override
                    public Hosts hosts() {
                        return isProgram ? Hosts.NONE : hostsOf(file, located.file());
                    }
                }));
    }

    /** JavaCPP looks in the toolkit's usual folders, whatever the system's loader knows of them. */
    private Optional<Located> inLoadersFolders(String name, NativeFile file) {
        if (machine.platform().isWindows()
                || file.loader().isEmpty()
                || Libraries.recognise(name)
                        .filter(known -> known.library().role() != Library.Role.DRIVER)
                        .isEmpty()) {
            return Optional.empty();
        }
        Optional<CudaVersion> toolkit = RELEASE_IN_NAME
                .matcher(NativeFile.lastName(file.archive()))
                .results()
                .map(found -> CudaVersion.parse(found.group(1)))
                .findFirst();
        return file.loader().stream()
                .flatMap(loader -> loader.folders(toolkit).stream())
                .flatMap(folder -> Located.on(machine, folder.resolve(name)).stream())
                .findFirst();
    }

    /** JavaCPP unpacks a jar to a folder of its name, and leaves links there to the libraries that earlier runs found. */
    private Optional<Located> inLoadersCache(String name, NativeFile file) {
        if (file.loader().isEmpty()) {
            return Optional.empty();
        }
        String folder = "/" + NativeFile.lastName(file.archive()) + "/";
        return machine.places().stream()
                .filter(place -> place.via() == FoundVia.JVM_CACHE
                        && place.root().toString().contains(folder))
                .flatMap(place -> Located.on(machine, place.root().resolve(name)).stream())
                .findFirst();
    }

    private Hosts hostsOf(NativeFile file, LibraryFile library) {
        return new Hosts() {
            @Override
            public boolean startWith(Mapped other) {
                return programs.get().startWith(other.realPath());
            }

            @Override
            public boolean areUnseen() {
                return !machine.platform().isWindows() && !programs.get().mayHost(library.realPath());
            }

            @Override
            public boolean haveChoice() {
                return !file.wasNamed();
            }

            @Override
            public boolean probablyLink() {
                return !file.wasNamed()
                        && NUMBERED.matcher(library.linkage().soname().orElse(""))
                                .matches();
            }
        };
    }

    /** An extension may use symbols of any library that its package has loaded before it, and a plugin those of its host. */
    public boolean supplies(NativeFile file, String symbol) {
        return file.binary().kind() != Binary.Kind.PROGRAM
                && (SystemNames.HOST_SYMBOL.has(symbol)
                        || (!file.wasNamed() && isDefinedIn(file.input(), symbol))
                        || isDefinedByHost(file, symbol));
    }

    private boolean isDefinedByHost(NativeFile file, String symbol) {
        Located library = files.get(file);
        return library != null && programs.get().define(library.file().realPath(), symbol);
    }

    /** The plugins of a folder mostly lack the same few symbols, and each search goes through all the others. */
    private boolean isDefinedIn(String input, String symbol) {
        return offers.computeIfAbsent(input, any -> {
                    List<Symbols> all = symbolsIn(input);
                    return new Memo<>(name -> definesAny(all, Exports.hash(name)));
                })
                .of(symbol);
    }

    private static boolean definesAny(List<Symbols> all, long name) {
        for (Symbols symbols : all) {
            if (symbols.defines(name, Optional.empty())) {
                return true;
            }
        }
        return false;
    }

    private List<Symbols> symbolsIn(String input) {
        return files.entrySet().stream()
                .filter(other -> other.getKey().input().equals(input)
                        && other.getValue().nvidiaName().isEmpty())
                .flatMap(other -> other.getValue().symbols().stream())
                .toList();
    }

    /** Whether nothing installs or loads an entry, so that a program finds it only as it would in a folder. */
    private static boolean staysWhereUnpacked(NativeFile entry) {
        List<String> way = entry.entries();
        return !entry.isInJar()
                && PLAIN_ARCHIVE
                        .matcher(NativeFile.path(entry.file(), way.subList(0, way.size() - 1)))
                        .matches()
                && !INSTALLED_PLACE.matcher(way.get(way.size() - 1)).matches();
    }

    /** Where the archive will be unpacked is not known, so a path with no $ORIGIN need only end like the entry's folder. */
    private boolean mayBeOnRunPath(NativeFile entry, Mapped requester) {
        FilePath folder = requireNonNull(files.get(entry)).path().parent().tidied();
        String inArchive = FilePath.parse(entry.entries().get(entry.entries().size() - 1))
                .parent()
                .toString();
        for (Mapped owner : requester.runPathOwners()) {
            for (String place : owner.runPath()) {
                FilePath searched = machine.loader()
                        .expand(place, owner.origin(), machine.platform())
                        .tidied();
                if (entry.binary().traces().contains(Trace.LINKED_FROM_ELSEWHERE)
                        || place.contains("LIB")
                        || place.contains("PLATFORM")
                        || folder.equals(searched)
                        || folder.startsWith(searched.resolve("glibc-hwcaps"))
                        || (!place.contains("ORIGIN")
                                && (inArchive.equals("/") || searched.toString().endsWith(inArchive)))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The copies that lie in folders under this very name, so that a loader could be sent to them. */
    Stream<Located> inFolders(String name) {
        return byName.getOrDefault(name, List.of()).stream()
                .filter(file -> !file.isInArchive())
                .map(file -> requireNonNull(files.get(file)))
                .flatMap(copy -> Located.on(copy.disk(), copy.path().parent().resolve(name)).stream());
    }

    /** The nearest to {@code needer} come first, since a folder may hold several installations. */
    private Stream<Located> named(String name, NativeFile needer, Predicate<NativeFile> qualifies) {
        return byName.getOrDefault(name, List.of()).stream()
                .filter(qualifies)
                .filter(copy -> copy.mayServe(needer))
                .sorted(comparingInt(needer::sharedFolders).reversed())
                .map(file -> requireNonNull(files.get(file)));
    }

    /** Entries are found by name, wherever they lie in their archive. */
    @Override
    public Optional<LibraryFile> library(FilePath path) {
        return Optional.empty();
    }

    @Override
    public Optional<Symbols> symbols(LibraryFile library) {
        return Optional.ofNullable(entries.get(library.realPath()))
                .flatMap(file -> file.binary().symbols());
    }

    @Override
    public Identity identify(ComponentId id, FilePath realPath) {
        Optional<Identity.KnownToolkit> toolkit = Optional.ofNullable(entries.get(realPath))
                .flatMap(file -> CudaFile.of(file).builtWith())
                .filter(Toolkit::isExact)
                .map(known -> Identity.KnownToolkit.of(
                        id, known.version(), known.source().description()));
        return new Identity(Optional.empty(), toolkit, List.of(), List.of());
    }

    @Override
    public boolean knows(FilePath folder) {
        return true;
    }
}
