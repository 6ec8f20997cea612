package dev.cudafit.rule.python;

import dev.cudafit.base.CudaRange;
import dev.cudafit.base.FilePath;
import dev.cudafit.base.Gpu;
import dev.cudafit.base.Words;
import dev.cudafit.catalog.ToolNeed;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.finding.Fix;
import dev.cudafit.finding.PackageCommands;
import dev.cudafit.finding.VariableFixes;
import dev.cudafit.model.machine.DriverStack;
import dev.cudafit.predict.python.ToolLookup;
import dev.cudafit.result.Question;
import dev.cudafit.result.Verdict;
import dev.cudafit.scenario.PackageInUse;
import dev.cudafit.scenario.Shortage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Does a package find what it compiles with at run time, and can the GPU and the driver take what that emits? */
public final class CompilerRule implements PackageRule {
    @Override
    public Question question() {
        return Question.PIPELINE;
    }

    @Override
    public Stream<Diagnostic> check(PackageInUse subject, DriverStack stack) {
        List<Diagnostic> findings = new ArrayList<>();
        List<ToolLookup> ofToolkit = new ArrayList<>();
        for (ToolLookup tool : subject.installed().tools()) {
            List<Gpu> gpus = stack.gpus().stream().filter(tool.need()::serves).toList();
            if (gpus.isEmpty() && !stack.gpus().isEmpty()) {
                continue;
            }
            // A machine with no driver has that as its fault, or is one for building.
            boolean isDriversFault = tool.need().tool() == ToolNeed.Tool.LIBCUDA
                    && subject.python().interpreter().driver().isEmpty();
            if (tool.outcome() instanceof ToolLookup.Missing missing
                    && !tool.need().isOptional()
                    && !isDriversFault) {
                if (missing.variable().isEmpty()
                        && supply(subject, tool.need().tool()).isEmpty()) {
                    ofToolkit.add(tool);
                } else {
                    findings.add(missing(subject, List.of(tool)));
                }
            }
            tool.toolkit().ifPresent(toolkit -> {
                Compilation compilation = new Compilation(subject, tool, toolkit, stack);
                compilation.againstFramework().ifPresent(findings::add);
                gpus.forEach(gpu -> compilation.on(gpu).ifPresent(findings::add));
            });
            if (tool.found().isPresent()
                    && tool.toolkit().isEmpty()
                    && tool.need().emits().isPresent()
                    && !tool.need().isOptional()
                    && !gpus.isEmpty()) {
                findings.add(FindingCode.PIPELINE_UNKNOWN
                        .ofPackage(
                                Verdict.UNKNOWN,
                                "compiles with a " + tool.need().tool() + " whose release could not be read")
                        .in(tool.found().get().path().toString())
                        .found(tool.found().get().path().toString()));
            }
        }
        // One command installs all that the toolkit lacks.
        if (!ofToolkit.isEmpty()) {
            findings.add(missing(subject, ofToolkit));
        }
        return findings.stream();
    }

    private static Diagnostic missing(PackageInUse subject, List<ToolLookup> lookups) {
        List<ToolNeed.Tool> tools =
                lookups.stream().map(lookup -> lookup.need().tool()).distinct().toList();
        ToolLookup.Missing missing = (ToolLookup.Missing) lookups.get(0).outcome();
        Diagnostic finding = FindingCode.COMPILER_MISSING
                .ofPackage(
                        Verdict.INCOMPATIBLE,
                        "needs " + Words.list(tools, "and") + " to compile its kernels, and "
                                + missing.variable()
                                        .map(name -> name + " leads to none")
                                        .orElse("finds none"))
                .in(subject.facts().id())
                .about(tools.stream().map(ToolNeed.Tool::name).toList())
                .with(
                        Diagnostic.Label.SEARCHED,
                        missing.searched().isEmpty()
                                ? List.of()
                                : List.of(Words.some(
                                        missing.searched().stream()
                                                .map(FilePath::tidied)
                                                .distinct()
                                                .toList(),
                                        2)));
        if (missing.variable().isPresent()) {
            Map<String, String> set = subject.python().interpreter().machine().environment();
            String name = missing.variable().get();
            // CUDA_HOME and CUDA_PATH are mostly set together, and the second counts once the first is gone.
            finding = finding.fix(VariableFixes.unset(Stream.of(name, "CUDA_PATH")
                    .distinct()
                    .filter(one -> Objects.equals(set.get(one), set.get(name)))
                    .toList()));
        }
        Optional<Fix> supply = supply(subject, tools.get(0));
        if (supply.isPresent()) {
            return finding.fix(supply.get().as(Fix.Standing.FALLBACK));
        }
        return finding.lacking(tools.stream()
                .flatMap(tool -> tool.component().stream())
                .map(id -> new Shortage(id, Optional.empty(), CudaRange.ANY, List.of(), Optional.empty()))
                .toList());
    }

    /** For all but NVIDIA's own packages, which a fixer chooses. */
    private static Optional<Fix> supply(PackageInUse subject, ToolNeed.Tool tool) {
        PackageCommands commands = new PackageCommands(subject.python());
        boolean isConda = commands.usesConda(subject.facts().head());
        return switch (tool) {
            case C_COMPILER ->
                Optional.of(
                        isConda
                                ? commands.withConda(List.of("gcc"))
                                : Fix.of("install gcc, or set CC to a C compiler")
                                        .with(new Fix.Rider.OnDebian("apt install gcc libc6-dev")));
            case PYTHON_HEADERS ->
                subject.environment()
                        .python()
                        .map(version -> Fix.of("install the headers of the environment's Python")
                                .with(new Fix.Rider.OnDebian("apt install python" + version.first(2) + "-dev")));
            case LIBCUDA ->
                Optional.of(Fix.of("run ldconfig, or set TRITON_LIBCUDA_PATH to the folder of the driver's libcuda"));
            case PTXAS ->
                subject.facts().is("triton") && !isConda
                        ? Optional.of(commands.reinstall(subject.facts().parts()))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }
}
