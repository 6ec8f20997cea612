package dev.cudafit.read.machine;

import static java.util.Comparator.comparingInt;

import dev.cudafit.base.FilePath;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.read.volume.Node;
import dev.cudafit.read.volume.Volume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists where an image has shared libraries, by their names alone. */
final class LibraryPaths {
    private static final Comparator<FilePath> SHORTEST_FIRST =
            comparingInt((FilePath path) -> path.depth()).thenComparing(FilePath::toString);

    private LibraryPaths() {}

    static Map<String, List<FilePath>> in(Volume volume) {
        Map<String, List<FilePath>> byName = new HashMap<>();
        try {
            walk(volume.top(), FilePath.ROOT, byName);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byName.values().forEach(paths -> paths.sort(SHORTEST_FIRST));
        return byName;
    }

    private static void walk(Node.Folder folder, FilePath at, Map<String, List<FilePath>> byName) throws IOException {
        for (String name : folder.names()) {
            if (folder.child(name).orElseThrow() instanceof Node.Folder inner) {
                FilePath path = at.resolve("./" + name);
                // No program should run on a stub, or on a package manager's cache.
                if (!name.equals("stubs") && !SystemNames.STORE_PATH.has(path.toString())) {
                    walk(inner, path, byName);
                }
            } else if (name.contains(".so")) {
                byName.computeIfAbsent(name, any -> new ArrayList<>()).add(at.resolve("./" + name));
            }
        }
    }
}
