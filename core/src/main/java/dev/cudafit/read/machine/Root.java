package dev.cudafit.read.machine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.FileTree;
import dev.cudafit.model.machine.Links;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.HostFile;
import dev.cudafit.read.binary.Limits;
import dev.cudafit.read.binary.MalformedException;
import dev.cudafit.read.files.LocalPaths;
import dev.cudafit.read.files.Touched;
import dev.cudafit.result.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A machine's file system, as seen from this one. Links resolve inside it and never outside, and nothing throws: what
 * cannot be read is absent. Answers are remembered, so one survey sees one state.
 */
final class Root implements FileTree {
    private static final int LARGEST_WRAPPER = 2048;

    private final Optional<Path> folder;
    private final boolean ignoresCase;
    private final Map<FilePath, Optional<BasicFileAttributes>> attributes = new ConcurrentHashMap<>();
    private final Map<FilePath, String> links = new ConcurrentHashMap<>();
    private final Map<FilePath, Optional<FilePath>> realPaths = new ConcurrentHashMap<>();
    private final Map<FilePath, Listing> listings = new ConcurrentHashMap<>();

    private record Listing(List<String> names, Optional<String> failure) {}

    interface Reader<T> {
        T read(Bytes bytes) throws IOException;
    }

    /** {@code folder} is empty for this machine's own file system. A Windows tree's folder stands for every drive. */
    Root(Optional<Path> folder, boolean ignoresCase) {
        this.folder = folder;
        this.ignoresCase = ignoresCase;
    }

    boolean isThisMachine() {
        return folder.isEmpty();
    }

    @Override
    public Optional<FilePath> real(FilePath path) {
        if (path.depth() > Limits.PATH_DEPTH) {
            return Optional.empty();
        }
        Optional<FilePath> known = realPaths.get(path);
        if (known == null) {
            known = ignoresCase || path.depth() == 0
                    ? follow(ignoresCase ? spelled(path.tidied()) : path)
                    : real(path.parent()).flatMap(parent -> step(parent.resolve(path.name())));
            realPaths.put(path, known);
        }
        return known;
    }

    /** The parent is real already, so only a link or ".." needs following. */
    private Optional<FilePath> step(FilePath path) {
        return path.name().equals("..")
                ? follow(path)
                : stat(path).flatMap(found -> found.isSymbolicLink() ? follow(path) : Optional.of(path));
    }

    private Optional<FilePath> follow(FilePath path) {
        return Links.resolve(path, this::linkTarget).filter(real -> stat(real).isPresent());
    }

    /** Like {@link #real}, and sees through a script that only starts a program of its own name, as Debian's nvcc does. */
    Optional<FilePath> program(FilePath path) {
        return size(path)
                .filter(size -> size < LARGEST_WRAPPER)
                .flatMap(any -> text(path))
                .map(script -> Pattern.compile("(?m)^exec \"?(/\\S*/" + Pattern.quote(path.name()) + ")\"? ")
                        .matcher(script))
                .filter(Matcher::find)
                .flatMap(line -> real(FilePath.parse(line.group(1))))
                .or(() -> real(path));
    }

    boolean exists(FilePath path) {
        return real(path).isPresent();
    }

    boolean exists(String path) {
        return exists(FilePath.parse(path));
    }

    @Override
    public boolean isFolder(FilePath path) {
        return real(path)
                .flatMap(this::stat)
                .filter(BasicFileAttributes::isDirectory)
                .isPresent();
    }

    boolean isFile(FilePath path) {
        return size(path).isPresent();
    }

    @Override
    public Optional<Long> size(FilePath path) {
        return real(path)
                .flatMap(this::stat)
                .filter(BasicFileAttributes::isRegularFile)
                .map(BasicFileAttributes::size);
    }

    /** Also true of a link that leads nowhere. */
    boolean hasEntry(FilePath path) {
        return exists(path) || target(path).isPresent();
    }

    Optional<String> target(FilePath link) {
        return real(link.parent()).flatMap(parent -> linkTarget(parent.resolve(link.name())));
    }

    @Override
    public List<String> list(FilePath path) {
        return real(path).map(real -> listing(real).names()).orElse(List.of());
    }

    /** A quick test from the folder's listing, which rules out most names. */
    boolean mayHold(FilePath folder, String relative) {
        int slash = relative.indexOf('/');
        return ignoresCase
                || Collections.binarySearch(list(folder), slash < 0 ? relative : relative.substring(0, slash)) >= 0;
    }

    /** Why a folder, or the nearest one above it that exists, cannot be listed. */
    Optional<UnreadableFile> obstacle(FilePath path) {
        FilePath nearest = path;
        while (!exists(nearest) && nearest.depth() > 0) {
            nearest = nearest.parent();
        }
        String shown = nearest.toString();
        return real(nearest)
                .filter(this::isFolder)
                .flatMap(real -> listing(real).failure())
                .map(reason -> new UnreadableFile(shown, reason));
    }

    @Override
    public List<FilePath> glob(FilePath base, String pattern) {
        FilePath whole = base.prefix(0).resolve(pattern);
        List<FilePath> found = List.of(FilePath.isAbsolute(pattern) ? whole.prefix(0) : base);
        for (String name : whole.names()) {
            List<FilePath> next = new ArrayList<>();
            for (FilePath parent : found) {
                if (name.contains("*")) {
                    Wildcard.matches(name, list(parent), ignoresCase).forEach(match -> next.add(parent.resolve(match)));
                } else if (exists(parent.resolve(name))) {
                    next.add(parent.resolve(name));
                }
            }
            found = next;
        }
        return found;
    }

    /** Files in /proc have no size, so this reads to the end. */
    @Override
    public Optional<byte[]> bytes(FilePath path) {
        if (!isFile(path)) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(local(real(path).orElseThrow()))) {
            return Optional.of(in.readNBytes(Limits.MACHINE_FILE_BYTES));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> text(FilePath path) {
        return bytes(path).map(bytes -> new String(bytes, UTF_8));
    }

    Optional<String> text(String path) {
        return text(FilePath.parse(path));
    }

    <T> T read(FilePath path, Reader<T> reader) throws IOException {
        // Opening a pipe would block.
        if (!isFile(path)) {
            throw new MalformedException("not a regular file");
        }
        try (FileChannel channel = FileChannel.open(local(real(path).orElseThrow()))) {
            return reader.read(Bytes.of(channel));
        }
    }

    /** Empty if the file is damaged, or does not have what was asked. */
    <T> Optional<T> ask(FilePath path, HostFile.Question<Optional<T>> question) {
        try {
            return read(path, bytes -> HostFile.read(bytes, question)).flatMap(answer -> answer);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The state of every path that was touched so far, and has one. */
    Map<String, String> footprint() {
        Map<String, String> states = new TreeMap<>();
        attributes.keySet().stream()
                .filter(path -> Footprint.hasState(path.toString()))
                .forEach(path ->
                        states.put(path.toString(), Footprint.stateOf(path.toString(), listings.containsKey(path))));
        return states;
    }

    /** Every link that was followed so far. */
    Map<FilePath, String> links() {
        return Map.copyOf(links);
    }

    @Override
    public Path local(FilePath real) {
        return folder.map(root -> LocalPaths.resolve(root, String.join("/", real.names())))
                .orElseGet(() -> LocalPaths.of(real.toString()));
    }

    private Optional<String> linkTarget(FilePath path) {
        if (stat(path).filter(BasicFileAttributes::isSymbolicLink).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(links.computeIfAbsent(path, link -> {
            try {
                return Files.readSymbolicLink(local(link)).toString();
            } catch (IOException e) {
                // A link to itself leads nowhere, as this one does.
                return link.name();
            }
        }));
    }

    private Optional<BasicFileAttributes> stat(FilePath path) {
        return attributes.computeIfAbsent(path, key -> {
            try {
                // Most paths that a survey tries are absent, and an exception for each is slow.
                Path local = local(key);
                boolean exists = Files.exists(local, LinkOption.NOFOLLOW_LINKS);
                Touched.note(local, exists ? Touched.Look.PRESENT : Touched.Look.ABSENT);
                return exists
                        ? Optional.of(Files.readAttributes(local, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS))
                        : Optional.empty();
            } catch (IOException | InvalidPathException e) {
                return Optional.empty();
            }
        });
    }

    private Listing listing(FilePath real) {
        return listings.computeIfAbsent(real, key -> {
            Path listed = local(key);
            Touched.note(listed, Touched.Look.LISTED);
            String[] names = LocalPaths.namesIn(listed);
            if (names == null) {
                return new Listing(
                        List.of(), Files.isDirectory(listed) ? Optional.of("it may not be listed") : Optional.empty());
            }
            Arrays.sort(names);
            return new Listing(List.of(names), Optional.empty());
        });
    }

    private FilePath spelled(FilePath path) {
        if (path.depth() == 0) {
            return path;
        }
        Optional<FilePath> parent = real(path.parent());
        return parent.map(known -> known.resolve(list(known).stream()
                        .filter(path.name()::equalsIgnoreCase)
                        .findFirst()
                        .orElse(path.name())))
                .orElse(path);
    }
}
