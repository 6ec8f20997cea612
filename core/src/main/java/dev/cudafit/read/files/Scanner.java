package dev.cudafit.read.files;

import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.Platform;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.ClassUses;
import dev.cudafit.model.code.JarFacts;
import dev.cudafit.model.code.Mention;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Scan;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.code.Trace;
import dev.cudafit.read.binary.BinaryReader;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.Limits;
import dev.cudafit.read.binary.MalformedException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads everything under the paths that the user named. A file that cannot be read never stops the rest. */
public final class Scanner {
    private final Depth depth;
    private final FactCache cache;
    private final Consumer<String> progress;
    private final UnaryOperator<Path> follow;

    /** {@code progress} is told, on the calling thread, the path of each file before the scan waits for it. */
    public Scanner(Depth depth, FactCache cache, Consumer<String> progress) {
        this(depth, cache, progress, UnaryOperator.identity());
    }

    /** {@code follow} gives the path at which a link in a folder is to be read, so that one in a root stays inside it. */
    public Scanner(Depth depth, FactCache cache, Consumer<String> progress, UnaryOperator<Path> follow) {
        // The rules behind the predicate are not written for several threads.
        this.depth = new Depth(depth.wantsSymbols(), file -> {
            synchronized (this) {
                return depth.wantsWholeScan().test(file);
            }
        });
        this.cache = cache;
        this.progress = progress;
        this.follow = follow;
    }

    /**
     * How much to read beyond the headers.
     *
     * @param wantsSymbols applies to archive entries; a plain file's can be read later, if they are needed
     * @param wantsWholeScan is shown the headers' facts, and says whether to scan for code outside the sections
     */
    public record Depth(boolean wantsSymbols, Predicate<NativeFile> wantsWholeScan) {
        public static final Depth HEADERS = new Depth(false, file -> false);
        public static final Depth WHOLE = new Depth(false, file -> true);
    }

    /**
     * Which natives of an archive or folder to read.
     *
     * @param suffices if no native for the platform satisfies this, those for other platforms are read after all
     */
    public record Selection(Optional<Platform> platform, Predicate<NativeFile> suffices, Predicate<Path> isWanted) {
        public Selection(Optional<Platform> platform, Predicate<NativeFile> suffices) {
            this(platform, suffices, path -> true);
        }

        public static final Selection ALL = new Selection(Optional.empty(), file -> true);
    }

    /** The same, and it reads the symbols of archive entries. */
    public Scanner withSymbols() {
        return new Scanner(new Depth(true, depth.wantsWholeScan()), cache, progress, follow);
    }

    public Consumer<String> progress() {
        return progress;
    }

    /** Reads the inputs, and nothing that they only name. */
    public Scan scan(List<Path> inputs, Selection selection) {
        return join(harvests(inputs.stream().distinct().toList(), input -> List.of(), selection));
    }

    /**
     * Like {@link #scan}, and takes the jars of a manifest's {@code Class-Path} as part of that jar, and the CUDA libraries
     * that a program opens beside itself as part of the program. If no native satisfies the selection,
     * it also searches the classes for CUDA's bindings.
     */
    public Scan scanApplication(List<Path> inputs, Selection selection) {
        List<Path> named =
                inputs.stream().map(input -> input.toAbsolutePath().normalize()).toList();
        Set<Path> taken = new HashSet<>(named);
        Map<Path, List<Path>> classPaths = new HashMap<>();
        List<Path> distinct = inputs.stream().distinct().toList();
        for (Path input : distinct) {
            classPaths.put(
                    input,
                    FileNames.isJar(input.toString())
                            ? Programs.withManifestClassPath(input).stream()
                                    .filter(taken::add)
                                    .toList()
                            : List.of());
        }
        List<Harvest> harvests = harvests(distinct, input -> classPaths.getOrDefault(input, List.of()), selection);
        OpenedLibraries.addTo(harvests, distinct, this, follow);
        StrayJars.settle(harvests);
        AbsentJars.record(harvests);
        if (harvests.stream().flatMap(harvest -> harvest.files.stream()).noneMatch(selection.suffices())) {
            harvests.forEach(Scanner::searchClasses);
        }
        return withUses(harvests);
    }

    /** Like {@link #scan}, for the entries of a class path: it also finds which natives the classes use. */
    public Scan scanClassPath(List<Path> inputs, Selection selection) {
        return withUses(harvests(inputs.stream().distinct().toList(), input -> List.of(), selection));
    }

    private static Scan withUses(List<Harvest> harvests) {
        ClassUses uses = ClassGraph.of(harvests);
        if (harvests.stream().anyMatch(harvest -> harvest.others.hasClasses())) {
            // A class path has folders of settings, and jars of web pages and scripts.
            harvests.stream()
                    .filter(harvest -> FileNames.isJar(harvest.input) || harvest.isFolder)
                    .forEach(harvest -> harvest.skipped.removeIf(one -> one.kind() == Skipped.Kind.NO_CODE));
        }
        return join(harvests).with(uses);
    }

    /** Reads, below some folders, only the files and folders that {@code isWanted} accepts. */
    public Scan scanOnly(List<Path> folders, Predicate<Path> isWanted) {
        return join(harvests(folders, input -> List.of(), new Selection(Optional.empty(), file -> true, isWanted)));
    }

    /** Reads one plain file, such as a library that an input links to. */
    public NativeFile readLibrary(Path file, String input) throws IOException {
        progress.accept(file.toString());
        return read(file, input, BinaryReader::readAsLoaded);
    }

    private static Scan join(List<Harvest> harvests) {
        Map<Platform, Integer> otherPlatforms = new LinkedHashMap<>();
        harvests.forEach(harvest ->
                harvest.passedOver.forEach((platform, count) -> otherPlatforms.merge(platform, count, Integer::sum)));
        return new Scan(
                harvests.stream().map(harvest -> harvest.input).toList(),
                harvests.stream().flatMap(harvest -> harvest.files.stream()).toList(),
                harvests.stream()
                        .filter(harvest -> !harvest.unreadable.isEmpty())
                        .map(harvest -> harvest.input)
                        .collect(toSet()),
                otherPlatforms,
                harvests.stream()
                        .flatMap(harvest -> harvest.unreadable.stream())
                        .toList(),
                harvests.stream().flatMap(harvest -> harvest.skipped.stream()).toList(),
                harvests.stream()
                        .flatMap(harvest -> harvest.others.mentions().stream())
                        .toList(),
                JarFacts.join(harvests.stream()
                        .map(harvest -> harvest.metadata.facts())
                        .toList()));
    }

    private List<Harvest> harvests(List<Path> inputs, Function<Path, List<Path>> partsOf, Selection selection) {
        // Each reader may hold a few tables of the largest size.
        try (Readers readers = new Readers(4L * Limits.TABLE_BYTES)) {
            List<Harvest> harvests = new ArrayList<>();
            inputs.forEach(input -> harvests.add(begin(input, partsOf.apply(input), selection, readers)));
            harvests.forEach(this::finish);
            Predicate<Harvest> suffices = harvest -> harvest.files.stream().anyMatch(selection.suffices());
            // A class path usually has a jar of natives for each platform, and the JVM takes its own.
            boolean isServed =
                    harvests.stream().anyMatch(harvest -> FileNames.isJar(harvest.input) && suffices.test(harvest));
            for (int index = 0; index < inputs.size(); index++) {
                Harvest harvest = harvests.get(index);
                if (!harvest.passedOver.isEmpty()
                        && harvest.unreadable.isEmpty()
                        && !suffices.test(harvest)
                        && !(isServed && FileNames.isJar(harvest.input))) {
                    Path input = inputs.get(index);
                    harvests.set(index, begin(input, partsOf.apply(input), Selection.ALL, readers));
                    finish(harvests.get(index));
                }
            }
            return harvests;
        }
    }

    private Harvest begin(Path input, List<Path> parts, Selection selection, Readers readers) {
        Harvest harvest = new Harvest(input.toString(), selection.platform(), progress);
        harvest.isFolder = Files.isDirectory(input);
        for (Path part : Stream.concat(Stream.of(input), parts.stream()).toList()) {
            filesAt(part, selection.isWanted(), harvest).forEach(file -> visit(file, harvest, readers));
        }
        return harvest;
    }

    /** Only regular files: opening a pipe would block. */
    private List<Path> filesAt(Path path, Predicate<Path> isWanted, Harvest harvest) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (attributes.isDirectory()) {
                return Folders.files(path, follow, isWanted, harvest);
            }
            if (attributes.isRegularFile()) {
                return List.of(path);
            }
            harvest.fail(path.toString(), new MalformedException("not a regular file"));
        } catch (IOException e) {
            harvest.fail(path.toString(), e);
        }
        return List.of();
    }

    private void finish(Harvest harvest) {
        harvest.settle();
        harvest.carriers.forEach((file, format) -> readArchive(file, format, harvest));
        harvest.finish();
    }

    private void visit(Path path, Harvest harvest, Readers readers) {
        String name = path.toString();
        boolean wasNamed = name.equals(harvest.input);
        if (!wasNamed && harvest.others.hasNothingToLearnFrom(name)) {
            return;
        }
        try (FileChannel channel = FileChannel.open(path)) {
            Bytes bytes = Bytes.of(channel);
            Format format = FileNames.formatOf(name, bytes, wasNamed);
            boolean isClass = name.endsWith(".class");
            if (isClass) {
                harvest.others.addClass(path.toAbsolutePath().toString());
                harvest.withClasses.add(path);
            }
            if (JarMetadata.isAt(FileNames.slashed(name))) {
                harvest.metadata.read(FileNames.slashed(name), name, Channels.newInputStream(channel));
            } else if (!isClass && (wasNamed || harvest.wants(name, format, bytes))) {
                take(path, format, harvest, readers);
            }
        } catch (IOException e) {
            harvest.fail(name, e);
        }
    }

    private void take(Path path, Format format, Harvest harvest, Readers readers) {
        boolean isArchive = format == Format.ZIP || format == Format.PACKED;
        if (isArchive || format == Format.SCRIPT) {
            readArchive(path, format, harvest);
        }
        if (!isArchive && (format != Format.SCRIPT || path.toString().equals(harvest.input))) {
            harvest.expect(readers.start(path.toString(), () -> {
                NativeFile file =
                        read(path, harvest.input, (bytes, asNeeded) -> BinaryReader.read(bytes, format, asNeeded));
                if (file.binary().traces().contains(Trace.APPENDED_ARCHIVE)) {
                    harvest.carriers.put(path, format);
                }
                return file;
            }));
        }
    }

    private void readArchive(Path path, Format format, Harvest harvest) {
        harvest.settle();
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            ArchiveReader.Position at = new ArchiveReader.Position(
                    path.toString(), List.of(), Optional.of(FileStamp.of(path, attributes)), 0);
            new ArchiveReader(attributes.size(), depth, cache, harvest, progress).readFile(path, format, at);
            if (format == Format.ZIP) {
                harvest.withClasses.add(path);
            }
        } catch (IOException e) {
            harvest.failPacked(path.toString(), e);
        }
    }

    private static void searchClasses(Harvest harvest) {
        for (Path file : harvest.filesWithClasses()) {
            try {
                Optional<Mention> found = ClassReferences.in(file, harvest.input);
                if (found.isPresent()) {
                    harvest.others.add(found.get());
                    return;
                }
            } catch (IOException e) {
                harvest.failPacked(file.toString(), e);
            }
        }
    }

    private interface Parser {
        Binary parse(Bytes bytes, BinaryReader.Depth depth) throws IOException;
    }

    private NativeFile read(Path path, String input, Parser parser) throws IOException {
        Function<Binary, NativeFile> located = binary -> new NativeFile(input, path.toString(), List.of(), binary);
        BinaryReader.Depth asNeeded =
                new BinaryReader.Depth(false, headers -> depth.wantsWholeScan().test(located.apply(headers)));
        try (FileChannel channel = FileChannel.open(path)) {
            return located.apply(parser.parse(Bytes.of(channel), asNeeded));
        }
    }
}
