package dev.cudafit.rule.gpucode;

import static java.util.Comparator.comparing;

import dev.cudafit.base.Gpu;
import dev.cudafit.base.Words;
import dev.cudafit.catalog.Drivers;
import dev.cudafit.catalog.Toolkits;
import dev.cudafit.finding.CudaError;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.Container;
import dev.cudafit.model.machine.DriverStack;
import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.model.workload.DescribedUnit;
import dev.cudafit.predict.gpu.Coverage;
import dev.cudafit.predict.gpu.Outcome;
import dev.cudafit.result.CodeKind;
import dev.cudafit.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Words the finding for a file whose GPU code fails, wholly or in part.
 *
 * @param first the failure that is reported, where containers fail differently
 */
record CodeFailure(DriverStack stack, Gpu gpu, CodeUnit file, Coverage coverage, Coverage.Judged first) {
    Diagnostic describe() {

        return switch (first.outcome().kind()) {
            case COMPRESSION_TOO_NEW ->
                begin(
                                FindingCode.COMPRESSION_TOO_NEW,
                                CudaError.INVALID_KERNEL_IMAGE,
                                "is packed with zstd, which " + stack.libcudaName() + " cannot unpack")
                        .required("driver " + Drivers.oldestWithZstd() + " or newer");
            case JIT_DISABLED ->
                begin(
                                FindingCode.JIT_DISABLED,
                                CudaError.JIT_DISABLED,
                                "is PTX, and " + stack.jit().disabledBy().orElseThrow() + " forbids compiling it")
                        .about(stack.jit().disabledBy().orElseThrow())
                        .note("code that is already in the driver's JIT cache still runs");
            case PTX_TOO_NEW ->
                begin(
                        FindingCode.PTX_TOO_NEW,
                        CudaError.UNSUPPORTED_PTX_VERSION,
                        "is PTX " + entry().isa().orElseThrow() + ", and " + stack.libcudaName()
                                + " reads up to "
                                + stack.support().orElseThrow().highestIsa());
            case WRONG_PTX_TARGET -> noCode(CudaError.INVALID_PTX);
            case NOT_RELINKED -> noCode(CudaError.SYMBOL_NOT_FOUND);
            case NO_IMAGE -> noCode(CudaError.NO_KERNEL_IMAGE);
            case NATIVE, JIT, UNGUARANTEED, UNDECIDED -> throw new IllegalStateException("not a failure: " + first);
        };
    }

    private Diagnostic noCode(CudaError error) {
        String subject = coverage.nothingRuns()
                ? file.name() + " has"
                : Words.number(coverage.count(Outcome.Kind::findsNoCode)) + " of the "
                        + Words.count(coverage.total(), "fatbin") + " in " + file.name()
                        + (coverage.count(Outcome.Kind::findsNoCode) == 1 ? " has" : " have");
        Optional<String> forcing = stack.jit()
                .forcedBy()
                .filter(variable -> Coverage.withoutVariables(file, stack, gpu).allRuns());
        String lack = forcing.map(variable -> " no PTX for " + gpu + ", and " + variable + " rules out cubins")
                .orElse(" no code for " + gpu);
        return withEvidence(FindingCode.NO_KERNEL_IMAGE, error, subject + lack)
                .with(Diagnostic.Label.REQUIRED, newerToolkit().stream().toList())
                .about(forcing.stream().toList())
                .ofPackage((coverage.nothingRuns() ? "has" : "has kernels with") + lack);
    }

    /** For a build that is only described, whose user looks for another one. */
    private Optional<String> newerToolkit() {
        boolean isNewer = file instanceof DescribedUnit
                && first.tally().container().entries().stream()
                        .allMatch(entry -> entry.target().capability().isBelow(gpu.capability()));
        if (!isNewer) {
            return Optional.empty();
        }
        return Toolkits.targeting(gpu.capability()).stream()
                .findFirst()
                .map(release -> "a build for that GPU, which CUDA " + release.version() + " or newer can make");
    }

    private Diagnostic begin(FindingCode code, CudaError error, String fault) {
        String subject = coverage.nothingRuns() ? "the only code in " : "some of the code in ";
        return withEvidence(code, error, subject + file.name() + " for " + gpu + " " + fault)
                .ofPackage("has code for " + gpu + " that " + fault);
    }

    private Diagnostic withEvidence(FindingCode code, CudaError error, String summary) {
        Diagnostic finding = code.of(coverage.nothingRuns() ? Verdict.INCOMPATIBLE : Verdict.UNSUPPORTED, summary)
                .found(contents(first.tally().container()));
        if (coverage.total() > 1) {
            finding = finding.with(Diagnostic.Label.COVERAGE, coverage.toString());
        }
        if (!coverage.nothingRuns()) {
            finding = finding.note("the program fails only if it launches a kernel from a fatbin that does not run");
        }
        return finding.failsWith(error);
    }

    private CodeEntry entry() {
        return first.outcome().entry().orElseThrow();
    }

    /** For example "cubin sm_80 and sm_86, PTX compute_86 (ISA 9.2, from CUDA 13.2)". */
    static String contents(Container container) {
        List<String> parts = new ArrayList<>();
        for (CodeKind kind : CodeKind.values()) {
            List<String> targets = container.entries().stream()
                    .filter(entry -> entry.kind() == kind)
                    .sorted(comparing(CodeEntry::target))
                    .map(CodeFailure::target)
                    .distinct()
                    .toList();
            if (!targets.isEmpty()) {
                parts.add(kind + " " + String.join(" ", targets));
            }
        }
        return String.join(", ", parts);
    }

    private static String target(CodeEntry entry) {
        String isa = entry.isa()
                .map(known -> " (ISA " + known
                        + Toolkits.oldestWriting(known)
                                .map(toolkit -> ", from CUDA " + toolkit)
                                .orElse("") + ")")
                .orElse("");
        return (entry.kind() == CodeKind.CUBIN
                        ? entry.target().toString()
                        : entry.target().virtualName())
                + isa;
    }
}
