package dev.cudafit.rule.gpucode;

import dev.cudafit.base.Capability;
import dev.cudafit.base.CodeTarget;
import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.Gpu;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.catalog.Toolkits;
import dev.cudafit.finding.CommonAdvice;
import dev.cudafit.finding.CudaError;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.finding.VariableFixes;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.Container;
import dev.cudafit.model.code.Toolkit;
import dev.cudafit.model.machine.DriverStack;
import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.predict.gpu.CodeSelector;
import dev.cudafit.predict.gpu.Coverage;
import dev.cudafit.predict.gpu.DroppedGpu;
import dev.cudafit.predict.gpu.OldestDriver;
import dev.cudafit.predict.gpu.Outcome;
import dev.cudafit.result.CodeKind;
import dev.cudafit.result.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** What becomes of one unit's GPU code on one GPU. */
record UnitOnGpu(CodeUnit unit, DriverStack stack, Gpu gpu, Coverage coverage) {
    static UnitOnGpu of(CodeUnit unit, DriverStack stack, Gpu gpu) {
        return new UnitOnGpu(unit, stack, gpu, Coverage.of(unit, stack, gpu));
    }

    Optional<Diagnostic> fault() {
        return dropped()
                .or(this::failure)
                .or(this::doubt)
                .or(this::beyondToolkit)
                .or(this::barredFromCompiling);
    }

    /** For a library that is known by its release, and whose code was not read. */
    private Optional<Diagnostic> barredFromCompiling() {
        if (unit.hasKernels()
                || unit.identity()
                        .filter(name -> SystemNames.JIT_LIBRARY.has(name.fileName()))
                        .isEmpty()) {
            return Optional.empty();
        }
        return stack.jit()
                .disabledBy()
                .map(variable -> FindingCode.JIT_DISABLED
                        .unsupported(unit.name() + " has some kernels only as PTX, and " + variable
                                + " forbids compiling it")
                        .about(variable)
                        .fix(VariableFixes.unset(List.of(variable))));
    }

    /** Frameworks bundle some of NVIDIA's libraries that serve newer GPUs alone, such as cuSPARSELt, and leave them uncalled on the others. */
    boolean servesOnlyOtherGpus() {
        return unit instanceof CudaFile file
                && !file.file().wasNamed()
                && unit.identity().isPresent()
                && unit.hasKernels()
                && DroppedGpu.of(unit, gpu.capability()).isEmpty()
                && unit.launchedCode()
                        .everywhere()
                        .filter(Container::hasKernels)
                        .allMatch(CodeSelector.of(stack, gpu)::isForOtherGpus);
    }

    /** All the libraries of a toolkit that dropped the GPU are one cause. */
    private Optional<Diagnostic> dropped() {
        return DroppedGpu.of(unit, gpu.capability()).map(dropped -> {
            boolean isItself = unit.identity().equals(Optional.of(dropped.library()));
            Diagnostic finding = FindingCode.NO_KERNEL_IMAGE
                    .incompatible((isItself
                                    ? unit.name() + " is"
                                    : unit.name() + " needs "
                                            + dropped.library().fileName() + ", which is")
                            + " from CUDA " + dropped.toolkit() + ", a toolkit that dropped " + gpu)
                    .about("CUDA " + dropped.toolkit().major())
                    .ofPackage("has no code for " + gpu + ", which CUDA "
                            + dropped.toolkit().major() + " dropped")
                    .required("capability " + dropped.oldestSupported() + " or newer for CUDA " + dropped.toolkit());
            if (isItself && !coverage.nothingRuns()) {
                finding = finding.with(
                        Diagnostic.Label.COVERAGE, coverage + "; what runs is left over from older releases");
            }
            if (!unit.hasKernels()) {
                finding = finding.fix("use a GPU of capability " + dropped.oldestSupported() + " or newer");
            }
            return finding.failsWith(CudaError.NO_KERNEL_IMAGE);
        });
    }

    private Optional<Diagnostic> failure() {
        return coverage.with(Outcome.Kind::fails).stream()
                .min(Comparator.<Coverage.Judged, Outcome.Kind>comparing(
                                one -> one.outcome().kind())
                        .thenComparingInt(one -> -one.tally().count()))
                .map(first -> new CodeFailure(stack, gpu, unit, coverage, first).describe());
    }

    private Optional<Diagnostic> doubt() {
        return coverage.with(kind -> kind == Outcome.Kind.UNDECIDED).stream()
                .findFirst()
                .map(this::undecided)
                .or(() -> coverage.with(kind -> kind == Outcome.Kind.UNGUARANTEED).stream()
                        .findFirst()
                        .map(this::unguaranteed))
                .or(this::needsDriver);
    }

    private Diagnostic undecided(Coverage.Judged judged) {
        String reason = judged.outcome()
                .entry()
                .map(entry -> entry.isa()
                        .map(isa -> "whether " + stack.libcudaName() + " reads PTX " + isa)
                        .orElse("whether " + entry.target() + " cubins run on it"))
                .orElse("the kind of code that it holds");
        return withContents(
                        FindingCode.GPU_CODE_UNKNOWN.unknown(
                                unit.name() + " may or may not run on " + gpu + ": cudafit does not know " + reason),
                        judged)
                .fix("use a newer cudafit");
    }

    private Diagnostic unguaranteed(Coverage.Judged judged) {
        CodeTarget target = judged.outcome().entry().orElseThrow().target();
        return withContents(
                FindingCode.CUBIN_UNGUARANTEED.unsupported(unit.name() + " has only " + target + " cubins for " + gpu
                        + ", and NVIDIA does not guarantee older cubins on Tegra"),
                judged);
    }

    /** Whether PTX compiles, or zstd unpacks, is up to the driver. */
    private Optional<Diagnostic> needsDriver() {
        if (stack.libcuda().isPresent()
                || coverage.taken().stream()
                        .noneMatch(entry ->
                                entry.kind() == CodeKind.PTX || entry.compression() == CodeEntry.Compression.ZSTD)) {
            return Optional.empty();
        }
        return Optional.of(FindingCode.GPU_CODE_UNKNOWN
                .unknown(unit.name() + " has code for " + gpu + " that only a new enough driver can load")
                .with(
                        Diagnostic.Label.REQUIRED,
                        OldestDriver.toRun(unit, gpu.capability(), stack.jit(), stack.platform())
                                .known()
                                .map(release -> "driver " + release + " or newer")
                                .stream()
                                .toList())
                .fix(CommonAdvice.STATE_DRIVER));
    }

    /** Where a text tells a build's toolkit and not its targets, the toolkit still bounds them. */
    private Optional<Diagnostic> beyondToolkit() {
        Optional<CudaVersion> toolkit = unit.builtWith()
                .filter(known -> known.source() == Toolkit.Source.PASTE)
                .map(Toolkit::version);
        if (toolkit.isEmpty() || unit.hasKernels()) {
            return Optional.empty();
        }
        Capability capability = gpu.capability();
        return Toolkits.all().stream()
                .filter(release -> release.version().equals(toolkit.get()))
                .filter(release -> release.targets().stream()
                        .noneMatch(target -> target.major() == capability.major() && capability.isAtLeast(target)))
                .findFirst()
                .map(release -> {
                    boolean isDropped = capability.isBelow(release.targets().get(0));
                    return FindingCode.NO_KERNEL_IMAGE
                            .of(
                                    isDropped ? Verdict.INCOMPATIBLE : Verdict.UNSUPPORTED,
                                    "a build made with CUDA " + release.version() + " cannot target " + gpu)
                            .note(
                                    isDropped
                                            ? "that toolkit has dropped the GPU"
                                            : "the GPU is newer than that toolkit, so only PTX could run on it");
                });
    }

    private Diagnostic withContents(Diagnostic finding, Coverage.Judged judged) {
        return finding.found(CodeFailure.contents(judged.tally().container()))
                .with(Diagnostic.Label.COVERAGE, coverage.toString());
    }
}
