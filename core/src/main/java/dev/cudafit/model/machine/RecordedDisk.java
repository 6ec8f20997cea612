package dev.cudafit.model.machine;

import static java.util.Objects.requireNonNull;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Platform;
import dev.cudafit.model.code.Linkage;
import dev.cudafit.model.code.Symbols;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The libraries in the folders that a loader is likely to search. All keys are real paths.
 *
 * @param links the target of each link on the way to them
 * @param folders those whose libraries are all recorded, or that do not exist
 * @param listings all names in a few top folders, which prove that other paths do not exist
 */
public record RecordedDisk(
        Map<FilePath, String> links,
        Set<FilePath> folders,
        Map<FilePath, Set<String>> listings,
        Map<FilePath, Entry> libraries) {

    /** A {@link LibraryFile} less its path, with its symbols. */
    public record Entry(
            Optional<Platform> platform, Linkage linkage, Optional<String> fault, Optional<Symbols> symbols) {}

    Optional<LibraryFile> library(FilePath path) {
        return real(path).flatMap(real -> spelled(real, libraries.keySet())).map(real -> {
            Entry entry = requireNonNull(libraries.get(real));
            return new LibraryFile(real, entry.platform(), entry.linkage(), entry.fault());
        });
    }

    Optional<Symbols> symbols(LibraryFile library) {
        return Optional.ofNullable(libraries.get(library.realPath())).flatMap(Entry::symbols);
    }

    boolean knows(FilePath folder) {
        return real(folder)
                .map(real -> spelled(real, folders).isPresent() || isKnownAbsent(real))
                .orElse(true);
    }

    boolean isRecorded(FilePath folder) {
        return real(folder).filter(folders::contains).isPresent();
    }

    private boolean isKnownAbsent(FilePath folder) {
        return IntStream.range(0, folder.depth()).anyMatch(depth -> {
            Set<String> names = listings.get(folder.prefix(depth));
            return names != null && !names.contains(folder.names().get(depth));
        });
    }

    private Optional<FilePath> real(FilePath path) {
        return Links.resolve(path, link -> Optional.ofNullable(links.get(link)));
    }

    /** Windows ignores case. */
    private static Optional<FilePath> spelled(FilePath path, Set<FilePath> known) {
        if (known.contains(path) || path.drive().isEmpty()) {
            return Optional.of(path).filter(known::contains);
        }
        String text = path.toString();
        return known.stream()
                .filter(other -> other.name().equalsIgnoreCase(path.name())
                        && other.toString().equalsIgnoreCase(text))
                .findFirst();
    }
}
