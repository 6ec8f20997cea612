package dev.cudafit.task.inspect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.Capability;
import dev.cudafit.base.Gpu;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.Architectures;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.LibraryName;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.EmbeddedRuntime;
import dev.cudafit.model.code.GpuCode;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Scan;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.code.Trace;
import dev.cudafit.model.machine.Overrides;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.predict.driver.TargetMachine;
import dev.cudafit.predict.loader.Closure;
import dev.cudafit.predict.loader.LibrarySource;
import dev.cudafit.predict.loader.LinkedFiles;
import dev.cudafit.result.GpuNeed;
import dev.cudafit.scenario.DriverUse;
import dev.cudafit.scenario.Member;
import dev.cudafit.scenario.PlannedLock;
import dev.cudafit.scenario.Plans;
import dev.cudafit.scenario.Workload;
import dev.cudafit.task.check.CheckOptions;
import dev.cudafit.task.check.Checked;
import dev.cudafit.task.check.FileScenarios;
import dev.cudafit.task.check.LockFiles;
import dev.cudafit.task.check.Requirements;
import dev.cudafit.task.inspect.GpuRange.Row;
import dev.cudafit.task.inspect.GpuRange.Runs;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The inspected files of one platform, as {@code check} takes them for a machine that is only described. */
final class PlatformFiles {
    private final Scan scan;
    private final Platform platform;
    private final List<Capability> commonGpus;
    private final Workload workload;
    private final List<CudaFile> files;
    private final IdentityHashMap<CudaFile, Links> links = new IdentityHashMap<>();

    /** Many files of one package link to the same CUDA files, or were built with the same flags. */
    private final Map<Set<Built>, List<Row>> rows = new ConcurrentHashMap<>();

    /** All of a CUDA file that bears on where it runs. */
    private record Built(
            Binary.Kind kind,
            GpuCode code,
            Set<Trace> traces,
            Optional<EmbeddedRuntime> runtime,
            Optional<LibraryName> identity,
            List<LibraryName> libraries,
            boolean wasNamed) {
        static Built of(CudaFile file) {
            Binary binary = file.binary();
            return new Built(
                    binary.kind(),
                    binary.gpuCode(),
                    binary.traces(),
                    binary.embeddedRuntime(),
                    file.identity(),
                    file.libraries(),
                    file.file().wasNamed());
        }
    }

    /** Bare GPU code belongs to every platform. */
    PlatformFiles(Scan all, LockFiles locks, CheckOptions options, Platform platform, LibrarySource libraries) {
        this.scan = all.with(all.files().stream()
                .filter(file -> file.binary().platform().orElse(platform).equals(platform))
                .toList());
        this.platform = platform;
        boolean isBare =
                scan.files().stream().allMatch(file -> file.binary().platform().isEmpty());
        this.commonGpus = (isBare && !scan.files().isEmpty()
                        ? Architectures.common()
                        : Architectures.commonOn(platform))
                .stream().map(Architectures.Architecture::capability).toList();
        // With every GPU named, the workload keeps the code outside the fatbin sections that any of them needs.
        List<Gpu> gpus = commonGpus.stream().map(Gpu::of).toList();
        this.workload = new FileScenarios(List.of(), locks, options, any -> scan, any -> libraries)
                .on(TargetMachine.only(Overrides.NOTHING.withGpus(gpus), platform))
                .workload();
        LinkedFiles linked = workload.files().orElseThrow().linked();
        linked.checked().forEach(file -> links.put(file, Links.of(file, linked)));
        for (CudaFile file : linked.checked()) {
            Links whole = linksOf(file);
            whole.closure().forEach(library -> links.computeIfAbsent(library, whole::from));
        }
        this.files = List.copyOf(linked.all());
    }

    /** Those that were scanned, then those that they link to. */
    List<CudaFile> files() {
        return files;
    }

    List<Skipped> notExamined() {
        Stream<Skipped> natives = workload.files().orElseThrow().missingNatives(platform).stream()
                .filter(used -> !used.isOnlyOffered())
                .map(used -> new Skipped(
                        used.by(),
                        used.bound().stem(),
                        Skipped.Kind.NATIVES,
                        NativeFile.lastName(used.by()) + " leads to this native, and no input has it for " + platform
                                + "; it comes in "
                                + used.bound().artifact().orElseThrow().coordinates()));
        return Stream.concat(workload.notExamined().stream(), natives).toList();
    }

    List<Checked.Requirement> requirements() {
        return Requirements.of(workload.files().orElseThrow().linked());
    }

    boolean usesCuda() {
        return files.stream().anyMatch(CudaFile::usesCuda) || workload.driverUse() != DriverUse.NONE;
    }

    Plans plans() {
        return workload.plans();
    }

    /** The libraries with CUDA that were read, among those that a file links to at any depth. */
    List<String> cudaLinkedBy(CudaFile file) {
        return linksOf(file).closure().stream()
                .skip(1)
                .filter(CudaFile::usesCuda)
                .map(CudaFile::path)
                .toList();
    }

    GpuRange ofAll() {
        Workload judged = Workload.builder()
                .members(withoutRepeats(workload.fileMembers()))
                .choices(workload.choices())
                .plans(
                        Plans.of(List.of(), plans().catalog())
                                .with(plans().packages().stream()
                                        .filter(one -> !one.isCompiler() && !one.isCpuBuild())
                                        .toList()),
                        List.of())
                .driverUse(workload.driverUse())
                .build();
        boolean hasGaps = !notExamined().isEmpty()
                || !scan.unreadable().isEmpty()
                || !plans().locks().stream().allMatch(PlannedLock::isForPlatform);
        boolean mayOpenCuda = !scan.mentions().isEmpty() || files.stream().anyMatch(this::opensCuda);
        GpuRange seen =
                judged.driverUse() == DriverUse.NONE ? withoutCuda(files) : rangeOf(search(judged, files), files);
        return hasGaps || (mayOpenCuda && seen.need() == GpuNeed.NONE) ? doubted(seen) : seen;
    }

    /** One of the files that were built alike stands for the rest, unless the program may choose among them. */
    private List<Member> withoutRepeats(List<Member> members) {
        Set<List<Object>> seen = new HashSet<>();
        List<Member> distinct = new ArrayList<>();
        for (Member member : members) {
            if (!workload.choices().isEmpty()
                    || member.load().get().isPresent()
                    || !(member.unit().orElse(null) instanceof CudaFile file)
                    || seen.add(List.of(member.use(), Built.of(file)))) {
                distinct.add(member);
            }
        }
        return distinct;
    }

    /** As if it had been named alone, with the libraries that it links to at hand. */
    GpuRange of(CudaFile file) {
        List<CudaFile> closure = linksOf(file).closure();
        List<CudaFile> withCuda = closure.stream().filter(CudaFile::usesCuda).toList();
        GpuRange seen = withCuda.isEmpty() ? withoutCuda(closure) : rangeOf(rowsOf(withCuda), closure);
        // To a file with CUDA of its own, a library that did not come with it is a requirement and no gap.
        List<Closure.Unread> unread = linksOf(file).unread();
        boolean hasGaps = (file.usesCuda() ? unread.stream().anyMatch(Closure.Unread::isDamaged) : !unread.isEmpty())
                || scan.skipped().stream().anyMatch(part -> isPartOf(part, file.file()));
        return hasGaps || (opensCuda(file) && seen.need() == GpuNeed.NONE) ? doubted(seen) : seen;
    }

    private List<Row> rowsOf(List<CudaFile> withCuda) {
        return rows.computeIfAbsent(withCuda.stream().map(Built::of).collect(toSet()), any -> {
            List<Member> members = withCuda.stream().map(Member::of).toList();
            return search(
                    Workload.builder()
                            .members(members)
                            .driverUse(DriverUse.REQUIRED)
                            .build(),
                    withCuda);
        });
    }

    private static boolean isPartOf(Skipped part, NativeFile file) {
        return part.path().equals(file.path()) || part.path().startsWith(file.path() + "!/");
    }

    private Links linksOf(CudaFile file) {
        return requireNonNull(links.get(file));
    }

    private boolean opensCuda(CudaFile file) {
        return linksOf(file).opensCuda();
    }

    private GpuRange withoutCuda(List<CudaFile> read) {
        boolean mayNeedGpu = read.stream().anyMatch(file -> file.usesCuda() || mayHideCode(file));
        return new GpuRange(platform, mayNeedGpu ? GpuNeed.UNKNOWN : GpuNeed.NONE, List.of());
    }

    private List<Row> search(Workload judged, List<CudaFile> read) {
        Set<Capability> gpus = new TreeSet<>(commonGpus);
        read.forEach(file -> gpus.addAll(file.launchedCode().cubinTargets()));
        return new DriverSearch(judged, platform).on(gpus);
    }

    private GpuRange rangeOf(List<Row> found, List<CudaFile> read) {
        GpuRange range = new GpuRange(platform, GpuNeed.REQUIRED, found);
        // Files whose kernels were not seen pass on every GPU, which says nothing of those kernels.
        boolean lacksKernels =
                read.stream().noneMatch(CudaFile::hasKernels) && read.stream().anyMatch(PlatformFiles::mayHideCode);
        return lacksKernels ? doubted(range) : range;
    }

    /** Whether it may launch GPU code that was not seen: from outside its fatbin sections, or loaded at run time. */
    private static boolean mayHideCode(CudaFile file) {
        boolean mayLaunch = file.platform().isPresent() && (file.identity().isEmpty() || file.is(Library.Role.KERNELS));
        return mayLaunch
                && (file.gpuCode().elsewhere().isEmpty()
                        || (file.identity().isEmpty() && file.binary().traces().contains(Trace.LOADS_MODULES)));
    }

    /** What was not examined could fail anywhere, and cannot mend a failure. */
    private static GpuRange doubted(GpuRange seen) {
        return new GpuRange(
                seen.platform(),
                seen.need() == GpuNeed.NONE ? GpuNeed.UNKNOWN : seen.need(),
                seen.rows().stream()
                        .map(row -> row.runs() == Runs.YES ? new Row(row.gpu(), Runs.MAYBE, row.driver()) : row)
                        .toList());
    }
}
