package dev.cudafit.predict.loader;

import dev.cudafit.base.FilePath;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a loader tries for one name, in order. Files with the same run paths share it. */
final class Lookup {
    private final List<Probe> probes;
    private Request.@Nullable Answer miss;

    /** A file to try. */
    record Probe(SearchFolder folder, String name, Step step) {
        List<Located> files() {
            return folder.files(name);
        }
    }

    Lookup(List<Probe> probes) {
        this.probes = probes;
    }

    /** None once the search is known to be in vain. */
    List<Probe> worthTrying() {
        return miss == null ? probes : List.of();
    }

    Stream<Located> copies() {
        return probes.stream().flatMap(probe -> probe.files().stream());
    }

    /** The answer of a search in which the loader took no file, and none stopped it. */
    Request.Answer missed() {
        if (miss == null) {
            Set<SearchFolder> folders = new LinkedHashSet<>();
            List<Located> passedOver = new ArrayList<>();
            for (Probe probe : probes) {
                folders.add(probe.folder());
                passedOver.addAll(probe.files());
            }
            Set<FilePath> searched = new LinkedHashSet<>();
            Set<FilePath> unrecorded = new LinkedHashSet<>();
            for (SearchFolder folder : folders) {
                searched.add(folder.tidiedPath());
                if (!folder.isRecorded()) {
                    unrecorded.add(folder.path());
                }
            }
            miss = unrecorded.isEmpty()
                    ? new Request.Missing(List.copyOf(searched), List.copyOf(passedOver))
                    : new Request.Unrecorded(List.copyOf(unrecorded));
        }
        return miss;
    }
}
