package dev.cudafit.scan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Lists the files below a folder, in a stable order. */
final class Folders {
    private Folders() {}

    /**
     * Links to folders are not followed. A link to a file counts only if nothing else leads to that file, so that
     * libx.so, libx.so.1 and libx.so.1.0 are read once.
     */
    static List<Path> files(Path folder, BiConsumer<String, IOException> onFailure) {
        List<Path> files = new ArrayList<>();
        List<Path> links = new ArrayList<>();
        collect(folder, files, links, onFailure);
        Set<Path> seen = new HashSet<>();
        return Stream.concat(files.stream(), links.stream())
                .filter(file -> realFile(file).filter(seen::add).isPresent())
                .sorted()
                .toList();
    }

    private static void collect(
            Path folder, List<Path> files, List<Path> links, BiConsumer<String, IOException> onFailure) {
        List<Path> children = List.of();
        try (Stream<Path> listing = Files.list(folder)) {
            children = listing.sorted().toList();
        } catch (IOException e) {
            onFailure.accept(folder.toString(), e);
        } catch (UncheckedIOException e) {
            onFailure.accept(folder.toString(), requireNonNull(e.getCause()));
        }
        for (Path child : children) {
            if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                collect(child, files, links, onFailure);
            } else {
                (Files.isSymbolicLink(child) ? links : files).add(child);
            }
        }
    }

    /** Empty for a dangling link, a pipe or a device. */
    private static Optional<Path> realFile(Path path) {
        try {
            return Optional.of(path.toRealPath()).filter(Files::isRegularFile);
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
