package dev.cudafit.predict.gpu;

import static java.util.Comparator.naturalOrder;

import dev.cudafit.base.Capability;
import dev.cudafit.base.CodeTarget;
import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.Architectures;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Tally;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.result.CodeCount;
import dev.cudafit.result.CodeKind;
import dev.cudafit.result.InspectedFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What {@code inspect} says of a file: its contents, and where it runs. */
public record Profile(CudaFile cuda, List<GpuRow> gpus) implements InspectedFile {
    /** How a GPU gets the file's code. Headers do not show all code, so there is no "no". */
    public enum Support {
        NATIVE("native"),
        JIT("jit"),
        PARTLY("partly"),
        NOT_SEEN("not-seen"),
        /** The toolkit of one of NVIDIA's libraries, or every driver that is new enough, has dropped the GPU. */
        DROPPED("dropped");

        private final String key;

        Support(String key) {
            this.key = key;
        }

        public String key() {
            return key;
        }

        public boolean runs() {
            return compareTo(NOT_SEEN) < 0;
        }
    }

    /** One line of the GPU table. */
    public record GpuRow(Capability gpu, Optional<String> example, Support support, OldestDriver driver) {}

    public static Profile of(NativeFile file) {
        CudaFile cuda = CudaFile.of(file);
        if (!cuda.hasKernels()) {
            return new Profile(cuda, List.of());
        }
        // A file that targets a rare GPU, such as a Jetson, gets a row for it.
        Stream<Capability> targets = cuda.launchedCode().cubinTargets().stream();
        Stream<Capability> common =
                cuda.platform().map(Architectures::commonOn).orElseGet(Architectures::common).stream()
                        .map(Architectures.Architecture::capability);
        return new Profile(
                cuda,
                Stream.concat(common, targets)
                        .distinct()
                        .sorted()
                        .map(gpu -> row(cuda, gpu))
                        .toList());
    }

    private static GpuRow row(CudaFile file, Capability gpu) {
        Coverage coverage = Coverage.of(file, CodeSelector.anyDriver(gpu));
        Optional<String> example = Architectures.of(gpu).flatMap(Architectures.Architecture::example);
        if (coverage.nothingRuns()) {
            return new GpuRow(gpu, example, Support.NOT_SEEN, OldestDriver.ANY);
        }
        OldestDriver driver = OldestDriver.toRun(file, coverage, gpu, Platform.LINUX_X86_64);
        Support support;
        if (driver.hasDropped(gpu) || DroppedGpu.of(file, gpu).isPresent()) {
            support = Support.DROPPED;
        } else if (!coverage.allRuns()) {
            support = Support.PARTLY;
        } else {
            support = coverage.reliesOnJit() ? Support.JIT : Support.NATIVE;
        }
        return new GpuRow(gpu, example, support, support.runs() ? driver : OldestDriver.ANY);
    }

    @Override
    public String path() {
        return cuda.file().path();
    }

    @Override
    public boolean usesCuda() {
        return cuda.usesCuda();
    }

    @Override
    public List<String> needs() {
        return cuda.binary().linkage().allNeeded();
    }

    @Override
    public List<CodeCount> gpuCode() {
        return count(cuda.binary().gpuCode().linked());
    }

    @Override
    public List<CodeCount> relocatableCode() {
        return count(cuda.binary().gpuCode().relocatable());
    }

    @Override
    public Optional<List<CodeCount>> otherCode() {
        return cuda.binary().gpuCode().elsewhere().map(Profile::count);
    }

    @Override
    public Optional<String> oldestDriver() {
        List<GpuRow> running = gpus.stream().filter(row -> row.support().runs()).toList();
        Stream<OldestDriver> drivers = running.isEmpty()
                ? Stream.of(OldestDriver.toStart(cuda, Platform.LINUX_X86_64))
                : running.stream().map(GpuRow::driver);
        return drivers.flatMap(driver -> driver.known().stream())
                .min(naturalOrder())
                .map(DriverRelease::toString);
    }

    private static List<CodeCount> count(List<Tally> tallies) {
        Map<CodeKind, Map<CodeTarget, Integer>> counts = new EnumMap<>(CodeKind.class);
        for (Tally tally : tallies) {
            for (CodeEntry entry : tally.container().entries()) {
                counts.computeIfAbsent(entry.kind(), kind -> new TreeMap<>())
                        .merge(entry.target(), tally.count(), Integer::sum);
            }
        }
        List<CodeCount> rows = new ArrayList<>();
        counts.forEach((kind, targets) ->
                targets.forEach((target, count) -> rows.add(new CodeCount(kind, target.toString(), count))));
        return List.copyOf(rows);
    }
}
