package dev.cudafit.rules;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.catalog.Library;
import dev.cudafit.facts.Container;
import dev.cudafit.facts.GpuSetup;
import dev.cudafit.facts.NativeFile;
import dev.cudafit.facts.Scan;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.finding.Findings;
import dev.cudafit.loader.Load;
import dev.cudafit.loader.Located;
import dev.cudafit.loader.ScannedFiles;
import dev.cudafit.model.Gpu;
import dev.cudafit.predict.CodeSelector;
import dev.cudafit.predict.Coverage;
import dev.cudafit.predict.CudaFile;
import dev.cudafit.predict.DroppedGpu;
import dev.cudafit.result.Question;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Judges the files of a scan. */
public final class Checker {
    private Checker() {}

    /** Before anything is said not to run, or to have no CUDA, the whole file is scanned. */
    public static boolean needsWholeScan(NativeFile headers, GpuSetup setup) {
        CudaFile file = CudaFile.of(headers);
        if (file.identity().isPresent() && !file.is(Library.Role.KERNELS)) {
            return false;
        }
        Trial trial = new Trial(List.of(file), setup);
        return !file.hasKernels()
                || setup.gpus().stream()
                        .anyMatch(gpu -> Coverage.of(file, trial.selector(gpu)).nothingRuns());
    }

    /** {@code locate} finds a plain file for the machine's loader. */
    public static Checked check(Scan scan, Subject subject, Function<String, Optional<Located>> locate) {
        List<CudaFile> all = scan.files().stream().map(CudaFile::of).toList();
        Optional<MachineCheck> machine = Optional.of(subject)
                .filter(Subject::isExamined)
                .map(examined ->
                        new MachineCheck(subject, new ScannedFiles(subject.machine(), scan.files(), locate), all));
        GpuSetup setup = machine.map(known -> subject.setup(known::stack)).orElseGet(subject::setup);
        Function<Trial, Stream<Diagnostic>> loading = trial -> machine.stream().flatMap(known -> known.loading(trial));
        Trial whole = new Trial(all.stream().filter(CudaFile::usesCuda).toList(), setup);
        List<Diagnostic> findings = new ArrayList<>();
        Set<CudaFile> used = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Checked.FileCoverage> coverage = new ArrayList<>();
        for (Gpu gpu : setup.gpus()) {
            Trial chosen = choose(whole, List.of(gpu), loading);
            used.addAll(chosen.files());
            findings.addAll(withOptional(chosen, trial -> onGpu(trial, gpu), file -> optionalOn(chosen, file, gpu)));
            chosen.files().stream()
                    .filter(CudaFile::hasKernels)
                    .forEach(file ->
                            coverage.add(new Checked.FileCoverage(file, gpu, Coverage.of(file, whole.selector(gpu)))));
        }
        Trial program = setup.gpus().isEmpty()
                ? choose(whole, List.of(), loading)
                : whole.of(whole.files().stream().filter(used::contains).toList());
        findings.addAll(withOptional(program, Checker::onDriver, CudaFile::optionalFor));
        Findings.guarded(Question.GPU_CODE, () -> InputRule.judge(scan, all, setup))
                .forEach(findings::add);
        List<Question> asked = new ArrayList<>(List.of(Question.DRIVER, Question.GPU_CODE));
        List<RecordedBuildRule> builds = RecordedBuildRule.of(scan.jars());
        for (RecordedBuildRule build : builds) {
            Findings.guarded(Question.COHERENCE, build::onBindings).forEach(findings::add);
            if (build.requirement().isEmpty()) {
                asked.add(Question.COHERENCE);
            }
        }
        List<Load> loads = new ArrayList<>();
        machine.ifPresent(known -> {
            List<CudaFile> others = all.stream().filter(not(CudaFile::usesCuda)).toList();
            asked.addAll(List.of(Question.LOADING, Question.COHERENCE));
            findings.addAll(withOptional(program, loading, CudaFile::optionalFor));
            findings.addAll(withOptional(
                    whole.of(others),
                    trial -> known.loadingOfOthers(trial, !program.files().isEmpty()),
                    CudaFile::optionalFor));
            if (program.files().stream().anyMatch(file -> file.optionalFor().isEmpty() && !file.isOnlyCompiler())) {
                known.driverState().forEach(findings::add);
            } else {
                // Compilers work without a driver.
                findings.removeIf(finding -> finding.kind() == FindingCode.DRIVER_UNKNOWN);
            }
            Stream.concat(program.files().stream(), others.stream())
                    .forEach(file -> known.load(file).ifPresent(loads::add));
        });
        if (program.files().isEmpty()) {
            Findings.guarded(Question.DRIVER, () -> builds.stream().flatMap(build -> build.onDriver(program)))
                    .forEach(findings::add);
        }
        boolean nothingWasRead =
                all.isEmpty() && builds.isEmpty() && !scan.unreadable().isEmpty();
        List<Checked.Requirement> requirements =
                new ArrayList<>(machine.isPresent() ? List.of() : Requirements.of(program.files(), all));
        builds.forEach(build -> build.requirement().ifPresent(requirements::add));
        return new Checked(
                scan,
                setup,
                program.files(),
                Findings.of(nothingWasRead ? List.of() : asked, findings.stream()),
                coverage,
                requirements,
                loads);
    }

    private static Stream<Diagnostic> onDriver(Trial trial) {
        Stream<Function<Trial, Stream<Diagnostic>>> rules =
                Stream.of(UnstatedRule::judge, CompatRule::judge, ToolkitRule::judge, GpuSupportRule::judge);
        return rules.flatMap(rule -> Findings.guarded(Question.DRIVER, () -> rule.apply(trial)));
    }

    private static Stream<Diagnostic> onGpu(Trial trial, Gpu gpu) {
        return Findings.guarded(Question.GPU_CODE, () -> GpuCodeRule.judge(trial, gpu));
    }

    private static Trial choose(Trial trial, List<Gpu> gpus, Function<Trial, Stream<Diagnostic>> loading) {
        return trial.of(Alternatives.choose(trial.files(), file -> {
            Trial alone = trial.of(List.of(file));
            return Findings.worstOf(Stream.of(
                            onDriver(alone), loading.apply(alone), gpus.stream().flatMap(gpu -> onGpu(alone, gpu)))
                    .flatMap(found -> found));
        }));
    }

    /** Runs rules on the files that the program must load. A fault in one of the others is a note. */
    private static List<Diagnostic> withOptional(
            Trial trial, Function<Trial, Stream<Diagnostic>> rules, Function<CudaFile, Optional<String>> optionalFor) {
        List<CudaFile> required = trial.files().stream()
                .filter(file -> optionalFor.apply(file).isEmpty())
                .toList();
        List<Diagnostic> findings = new ArrayList<>(
                required.isEmpty() ? List.of() : rules.apply(trial.of(required)).toList());
        Set<FindingCode> reported = findings.stream().map(Diagnostic::kind).collect(toSet());
        for (CudaFile file : trial.files()) {
            optionalFor
                    .apply(file)
                    .ifPresent(purpose -> rules.apply(trial.of(List.of(file)))
                            .filter(finding -> !finding.isNote() && !reported.contains(finding.kind()))
                            .forEach(finding -> findings.add(finding.excused("this matters only for " + purpose))));
        }
        return findings;
    }

    /**
     * Frameworks bundle some of NVIDIA's libraries that serve newer GPUs alone, such as cuSPARSELt, and leave them
     * uncalled on the others.
     */
    private static Optional<String> optionalOn(Trial trial, CudaFile file, Gpu gpu) {
        CodeSelector selector = trial.selector(gpu);
        return file.optionalFor()
                .or(() -> file.identity()
                        .filter(name -> !file.file().wasNamed()
                                && DroppedGpu.of(file, gpu.capability()).isEmpty())
                        .filter(name -> file.hasKernels()
                                && file.launchedCode()
                                        .everywhere()
                                        .filter(Container::hasKernels)
                                        .allMatch(selector::isSpecialisation))
                        .filter(name -> trial.files().stream()
                                .anyMatch(other -> other.identity().isEmpty()
                                        && !Coverage.of(other, selector).nothingRuns()))
                        .map(name -> "a program that calls " + name.library().name() + " on this GPU"));
    }
}
