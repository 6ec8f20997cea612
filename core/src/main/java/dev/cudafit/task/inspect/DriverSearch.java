package dev.cudafit.task.inspect;

import static java.util.Objects.requireNonNull;

import dev.cudafit.base.Capability;
import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Gpu;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.Drivers;
import dev.cudafit.catalog.GpuDrivers;
import dev.cudafit.catalog.Library;
import dev.cudafit.engine.Engine;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.finding.Judgement;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.Container;
import dev.cudafit.model.machine.Overrides;
import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.predict.driver.TargetMachine;
import dev.cudafit.predict.gpu.Coverage;
import dev.cudafit.predict.gpu.DroppedGpu;
import dev.cudafit.predict.gpu.OldestDriver;
import dev.cudafit.result.Question;
import dev.cudafit.result.Verdict;
import dev.cudafit.scenario.Choice;
import dev.cudafit.scenario.Scenario;
import dev.cudafit.scenario.Workload;
import dev.cudafit.task.inspect.GpuRange.Row;
import dev.cudafit.task.inspect.GpuRange.Runs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the oldest driver with which a workload runs on a GPU. The engine decides, so the answer is {@code check}'s. It is
 * asked only about the releases at which the answer can improve.
 */
final class DriverSearch {
    /** Stands for the drivers that are newer than the catalog. */
    private static final DriverRelease FUTURE = DriverRelease.ofBranch(1000);

    private final Workload workload;
    private final Platform platform;
    private final List<CodeUnit> surelyLoaded;
    private final NavigableSet<DriverRelease> steps = new TreeSet<>();

    DriverSearch(Workload workload, Platform platform) {
        this.workload = workload;
        this.platform = platform;
        steps.add(DriverRelease.ofBranch(Drivers.oldestBranch()));
        workload.members().forEach(member -> member.unit().ifPresent(this::addStepsOf));
        Set<String> doubtful = mayBePassedOver(workload.choices());
        this.surelyLoaded = workload.members().stream()
                .filter(member -> member.isRequired() && !doubtful.contains(member.path()))
                .flatMap(member -> member.unit().stream())
                .toList();
        // No driver is worth asking about that cannot start one of them. On Windows the first toolkit of a major also
        // starts on its own driver, which is older than that major's floor.
        if (!platform.isWindows()) {
            surelyLoaded.forEach(unit -> OldestDriver.toStart(unit, platform)
                    .release()
                    .ifPresent(oldest -> steps.headSet(oldest).clear()));
        }
    }

    private static Set<String> mayBePassedOver(List<Choice> choices) {
        Set<String> paths = new HashSet<>();
        choices.forEach(choice -> choice.options().forEach(option -> paths.addAll(option.closure())));
        choices.stream()
                .map(Choice::options)
                .filter(options -> options.size() == 1 && options.get(0).isFree())
                .forEach(only -> paths.remove(only.get(0).path()));
        return paths;
    }

    /** A newer driver can start the unit's toolkit, read its PTX or unpack its code. */
    private void addStepsOf(CodeUnit unit) {
        OldestDriver toStart = OldestDriver.toStart(unit, platform);
        toStart.release().ifPresent(steps::add);
        if (toStart.isBeyondCatalog()) {
            steps.add(FUTURE);
        }
        unit.launchedCode()
                .ptxVersions()
                .forEach(isa -> steps.add(Drivers.oldestReading(isa).orElse(FUTURE)));
        if (unit.launchedCode().everywhere().anyMatch(DriverSearch::hasZstd)) {
            steps.add(Drivers.oldestWithZstd());
        }
    }

    private static boolean hasZstd(Container container) {
        return container.entries().stream().anyMatch(entry -> entry.compression() == CodeEntry.Compression.ZSTD);
    }

    /** One GPU's way through the drivers, oldest first. */
    private static final class Climb {
        private final Gpu gpu;
        private final NavigableSet<DriverRelease> drivers;
        private Row best;

        Climb(Gpu gpu, NavigableSet<DriverRelease> drivers) {
            this.gpu = gpu;
            this.drivers = drivers;
            this.best = new Row(gpu.capability(), Runs.NO, Optional.empty());
        }

        void take(Runs runs, boolean isFinal) {
            DriverRelease driver = requireNonNull(drivers.pollFirst());
            if (driver.equals(FUTURE)) {
                if (best.runs() == Runs.NO && runs != Runs.NO) {
                    best = new Row(gpu.capability(), Runs.MAYBE, Optional.empty());
                }
            } else if (runs.compareTo(best.runs()) < 0) {
                best = new Row(gpu.capability(), runs, Optional.of(driver));
            }
            if (isFinal) {
                drivers.clear();
            }
        }
    }

    /** The GPUs that are at the same driver are judged as one machine, unless they may each get another build. */
    List<Row> on(Collection<Capability> capabilities) {
        List<Climb> climbs = new ArrayList<>();
        capabilities.forEach(capability -> climbs.add(new Climb(Gpu.of(capability), driversFor(capability))));
        boolean isAlikeOnAll =
                workload.choices().isEmpty() && workload.planned().isEmpty();
        for (Climb climb : climbs) {
            while (!climb.drivers.isEmpty()) {
                DriverRelease driver = climb.drivers.first();
                List<Climb> together = new ArrayList<>(isAlikeOnAll ? climbs : List.of(climb));
                together.removeIf(other ->
                        other.drivers.isEmpty() || !other.drivers.first().equals(driver));
                step(together, driver);
            }
        }
        return climbs.stream().map(climb -> climb.best).toList();
    }

    /** None for a GPU that a library's toolkit has dropped. */
    private NavigableSet<DriverRelease> driversFor(Capability capability) {
        NavigableSet<DriverRelease> drivers = new TreeSet<>();
        for (CodeUnit unit : surelyLoaded) {
            if (DroppedGpu.of(unit, capability).isPresent()) {
                return drivers;
            }
        }
        Gpu gpu = Gpu.of(capability);
        Optional<DriverRelease> first =
                OldestDriver.toDrive(capability, platform).release();
        for (DriverRelease step : steps) {
            drivers.add(GpuDrivers.oldestListing(
                    gpu, first.filter(release -> release.isAbove(step)).orElse(step), platform));
        }
        // A whole branch passes if a release in it does, and the release says more.
        for (DriverRelease step : steps) {
            if (step.precision() > 1) {
                drivers.remove(DriverRelease.ofBranch(step.series()));
            }
        }
        return drivers;
    }

    private void step(List<Climb> climbs, DriverRelease driver) {
        Overrides stated = Overrides.NOTHING
                .withDriver(driver)
                .withGpus(climbs.stream().map(climb -> climb.gpu).toList());
        Judgement judged = Engine.STANDARD.judge(Scenario.of(workload, TargetMachine.only(stated, platform)));
        for (Climb climb : climbs) {
            List<Diagnostic> faults = new ArrayList<>(judged.findings().all());
            faults.removeIf(finding -> finding.verdict() == Verdict.COMPATIBLE
                    || !finding.locus().gpu().orElse(climb.gpu).equals(climb.gpu));
            boolean passes = faults.isEmpty();
            faults.removeIf(finding ->
                    finding.verdict() != Verdict.INCOMPATIBLE || awaitsWholeScan(finding, judged, climb.gpu));
            climb.take(
                    passes ? Runs.YES : faults.isEmpty() ? Runs.MAYBE : Runs.NO,
                    passes || isBeyondNewerDrivers(faults));
        }
    }

    /**
     * No driver brings back a GPU, or adds code to a file. But a newer one may lead to another build, or let the program's own kernels
     * run, which excuses a library that serves only other GPUs.
     */
    private boolean isBeyondNewerDrivers(List<Diagnostic> failures) {
        Set<FindingCode> kinds = EnumSet.noneOf(FindingCode.class);
        failures.forEach(failure -> kinds.add(failure.kind()));
        return kinds.contains(FindingCode.GPU_DROPPED_BY_DRIVER)
                || (kinds.equals(Set.of(FindingCode.NO_KERNEL_IMAGE))
                        && workload.choices().isEmpty());
    }

    /** NVIDIA's libraries keep code outside the fatbin sections too, which {@code check} looks for before it says no. */
    private static boolean awaitsWholeScan(Diagnostic finding, Judgement judged, Gpu gpu) {
        List<CodeUnit> units = judged.unitsOf(finding);
        return finding.question() == Question.GPU_CODE
                && !units.isEmpty()
                && units.stream()
                        .allMatch(unit -> unit.is(Library.Role.KERNELS)
                                && unit.gpuCode().elsewhere().isEmpty()
                                && DroppedGpu.of(unit, gpu.capability()).isEmpty()
                                && Coverage.of(unit, judged.scenario().driver(), gpu)
                                        .nothingRuns());
    }
}
