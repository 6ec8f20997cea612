package dev.cudafit.engine;

import static java.util.stream.Collectors.toSet;

import dev.cudafit.catalog.ComponentId;
import dev.cudafit.finding.Change;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.finding.Fix;
import dev.cudafit.finding.Judgement;
import dev.cudafit.finding.StartFailures;
import dev.cudafit.predict.search.InstalledComponent;
import dev.cudafit.result.Question;
import dev.cudafit.result.Verdict;
import dev.cudafit.scenario.Scenario;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tries fixes on one judgement: makes their changes, judges again, and compares. Each distinct change is judged once. */
final class FixTrials {
    /** Bounds the work for a folder whose hundreds of files all fail. A fix beyond it is offered as not tried. */
    private static final int BUDGET = 400;

    /** Simulating every load again costs this many times as much as judging the driver and the GPU code. */
    private static final int COST_OF_LOADING = 25;

    /** Each further hundred files cost as much again, but even the largest workload gets a few trials. */
    private static final int MEMBERS_PER_COST = 100;

    private static final int FEWEST_TRIALS = 6;

    private static final Set<Question> WITHOUT_LOADER =
            EnumSet.of(Question.DRIVER, Question.GPU_CODE, Question.PIPELINE);

    private final Engine engine;
    private final Judgement before;
    private final int size;
    private final Map<List<Change>, Optional<Trial>> trials = new HashMap<>();
    private int spent;

    /** What came of a fix, from best to worst. */
    enum Outcome {
        /** Its finding goes, and nothing new comes. */
        WORKS,
        /** It cannot be modelled, or leads to something that is not known. */
        UNDECIDED,
        FAILS;

        Outcome worst(Outcome other) {
            return compareTo(other) >= 0 ? this : other;
        }
    }

    /** The state after some changes, which many findings may share. */
    private record Trial(FindingIndex findings, List<Diagnostic> newFaults, boolean losesComponents) {}

    record Result(Outcome outcome, List<Diagnostic> newFaults) {}

    FixTrials(Engine engine, Judgement before) {
        this.engine = engine;
        this.before = before;
        this.size = 1 + before.scenario().workload().members().size() / MEMBERS_PER_COST;
    }

    Result of(Fix fix, Diagnostic finding) {
        Optional<Trial> trial =
                fix.changes().isEmpty() ? Optional.empty() : trials.computeIfAbsent(fix.changes(), this::tryOut);
        if (trial.isEmpty()) {
            return new Result(Outcome.UNDECIDED, List.of());
        }
        List<Diagnostic> left = trial.get().findings().like(finding);
        // A cause that several packages share may stay for those that have no other build.
        if (left.stream()
                        .anyMatch(other ->
                                !fix.installsBuilds() || other.packageName().equals(finding.packageName()))
                || trial.get().losesComponents()) {
            return new Result(Outcome.FAILS, List.of());
        }
        List<Diagnostic> newFaults = trial.get().newFaults();
        if (newFaults.isEmpty()) {
            return new Result(
                    left.stream().allMatch(other -> other.verdict().compareTo(finding.verdict()) < 0)
                            ? Outcome.WORKS
                            : Outcome.UNDECIDED,
                    newFaults);
        }
        // A driver that does not start hides its other faults, which are no harm that the fix does.
        boolean mayBeHarmless = newFaults.stream()
                .allMatch(fault -> fault.verdict() == Verdict.UNKNOWN
                        || (hidesOthers(finding) && WITHOUT_LOADER.contains(fault.question())));
        return new Result(mayBeHarmless ? Outcome.UNDECIDED : Outcome.FAILS, newFaults);
    }

    /** For a change that is made for another machine's sake: it works if nothing new comes. */
    Outcome harmOf(Change change) {
        Optional<Trial> trial = trials.computeIfAbsent(List.of(change), this::tryOut);
        if (trial.isEmpty()) {
            return Outcome.UNDECIDED;
        }
        return trial.get().newFaults().stream()
                .map(fault -> fault.verdict() == Verdict.UNKNOWN ? Outcome.UNDECIDED : Outcome.FAILS)
                .reduce(Outcome.WORKS, Outcome::worst);
    }

    /** In a container the driver's faults are all judged, whatever libcuda the image brings. */
    private boolean hidesOthers(Diagnostic finding) {
        return before.scenario().target().container().isEmpty()
                && finding.locus().gpu().isEmpty()
                && StartFailures.stopsDriver(finding);
    }

    private Optional<Trial> tryOut(List<Change> changes) {
        return judgeAfter(changes)
                .map(after -> new Trial(
                        new FindingIndex(after.findings().all()),
                        after.findings().all().stream().filter(this::isNew).toList(),
                        losesComponents(after)));
    }

    private Optional<Judgement> judgeAfter(List<Change> changes) {
        boolean changesLoading = changes.stream().anyMatch(Change::changesLoading);
        spent += Math.min(changesLoading ? Math.max(COST_OF_LOADING, size) : size, BUDGET / FEWEST_TRIALS);
        Optional<Scenario> changed = spent > BUDGET ? Optional.empty() : Optional.of(before.scenario());
        for (Change change : changes) {
            changed = changed.flatMap(change::applyTo);
        }
        return changed.map(
                scenario -> changesLoading ? engine.judge(scenario) : engine.judge(scenario, WITHOUT_LOADER));
    }

    /** A fault is old if its kind was there, on that GPU and as badly. A missing library, symbol or part of the driver must also be the same one. */
    private boolean isNew(Diagnostic fault) {
        // A library that loads at last raises the question of the GPU, which the user had left open all along.
        return !fault.isNote()
                && fault.kind() != FindingCode.GPU_UNKNOWN
                && before.findings().all().stream()
                        .noneMatch(old -> old.code().equals(fault.code())
                                && old.locus().gpu().equals(fault.locus().gpu())
                                && old.verdict().compareTo(fault.verdict()) >= 0
                                && ((fault.question() != Question.LOADING && fault.kind() != FindingCode.NO_DRIVER)
                                        || old.locus()
                                                .subjects()
                                                .containsAll(fault.locus().subjects())));
    }

    /** Taking a machine's only copy of a library off the path would end its faults too. */
    private boolean losesComponents(Judgement after) {
        return !componentsOf(after).containsAll(componentsOf(before));
    }

    private static Set<ComponentId> componentsOf(Judgement judgement) {
        return judgement.scenario().workload().installed().stream()
                .flatMap(installed -> installed.selection().copies().stream())
                .map(InstalledComponent::id)
                .collect(toSet());
    }
}
