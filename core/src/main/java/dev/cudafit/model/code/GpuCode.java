package dev.cudafit.model.code;

import dev.cudafit.base.Capability;
import dev.cudafit.base.PtxIsa;
import dev.cudafit.result.CodeKind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The GPU code of one file.
 *
 * @param linked in the fatbin section, or the whole of a bare fatbin, cubin or PTX file
 * @param relocatable the input to device linking
 * @param elsewhere outside those sections; empty unless the whole file was scanned
 */
public record GpuCode(List<Tally> linked, List<Tally> relocatable, Optional<List<Tally>> elsewhere) {
    public static final GpuCode NONE = new GpuCode(List.of(), List.of(), Optional.empty());

    /** A file that is nothing but GPU code has no other place to scan. */
    public static GpuCode wholeFile(List<Tally> containers) {
        return new GpuCode(containers, List.of(), Optional.of(List.of()));
    }

    public GpuCode withElsewhere(Optional<List<Tally>> found) {
        return new GpuCode(linked, relocatable, found);
    }

    public boolean isEmpty() {
        return linked.isEmpty()
                && relocatable.isEmpty()
                && elsewhere.orElse(List.of()).isEmpty();
    }

    /** The rules ask this of every file many times, and a stream costs more than the answer. */
    public boolean hasKernels() {
        return hasKernels(linked) || hasKernels(relocatable) || hasKernels(elsewhere.orElse(List.of()));
    }

    private static boolean hasKernels(List<Tally> tallies) {
        for (Tally tally : tallies) {
            if (tally.container().hasKernels()) {
                return true;
            }
        }
        return false;
    }

    public Stream<Container> inSections() {
        return Stream.concat(linked.stream(), relocatable.stream()).map(Tally::container);
    }

    public Stream<Container> outsideSections() {
        return elsewhere.orElse(List.of()).stream().map(Tally::container);
    }

    /** The GPUs that its kernels have cubins for. */
    public Set<Capability> cubinTargets() {
        Set<Capability> targets = new HashSet<>();
        everywhere().filter(Container::hasKernels).forEach(container -> {
            for (CodeEntry entry : container.entries()) {
                if (entry.kind() == CodeKind.CUBIN) {
                    targets.add(entry.target().capability());
                }
            }
        });
        return targets;
    }

    /** Oldest first. */
    public List<PtxIsa> ptxVersions() {
        Set<PtxIsa> versions = new TreeSet<>();
        everywhere()
                .forEach(container ->
                        container.entries().forEach(entry -> entry.isa().ifPresent(versions::add)));
        return List.copyOf(versions);
    }

    public Stream<Container> everywhere() {
        return Stream.concat(inSections(), outsideSections());
    }
}
