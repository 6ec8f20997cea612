package dev.cudafit.scenario;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.Gpu;
import dev.cudafit.base.Once;
import dev.cudafit.model.machine.DriverStack;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.predict.driver.DriverNeeds;
import dev.cudafit.predict.driver.InstalledDriver;
import dev.cudafit.predict.driver.TargetMachine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** A workload on a machine: all that a rule may ask. It is immutable, and each prediction is made once. */
public final class Scenario {
    private final Function<TargetMachine, Workload> reader;
    private final TargetMachine machine;
    private final Workload workload;
    private final Supplier<InstalledDriver> installed;
    private final DriverStack driver;
    private final Map<Gpu, Set<String>> passedOverOn;
    // The fixers ask for these once for each finding, and a folder may have thousands.
    private final Supplier<List<CodeUnit>> units = Once.of(this::findUnits);
    private final Supplier<Scenario> required = Once.of(() -> keeping(Set.of()));
    private final Supplier<Set<String>> optionalPaths = Once.of(() -> workload().members().stream()
            .filter(member -> !member.isRequired())
            .map(Member::path)
            .collect(toSet()));
    private final Supplier<Map<String, List<CodeUnit>>> unitsByPath =
            Once.of(() -> units().stream().collect(groupingBy(CodeUnit::path)));

    private Scenario(Function<TargetMachine, Workload> reader, TargetMachine machine, Workload workload) {
        this.reader = reader;
        this.machine = machine;
        this.workload = workload;
        this.installed =
                Once.of(() -> workload.driverLoad().map(machine::installedFor).orElseGet(machine::installed));
        this.driver =
                workload.driverUse() == DriverUse.IF_PRESENT ? machine.driverIfPresent() : machine.driver(installed);
        this.passedOverOn = Map.of();
    }

    private Scenario(Scenario whole, Workload workload, DriverStack driver, Map<Gpu, Set<String>> passedOverOn) {
        this.reader = whole.reader;
        this.machine = whole.machine;
        this.workload = workload;
        this.installed = whole.installed;
        this.driver = driver;
        this.passedOverOn = passedOverOn;
    }

    /** What a program loads depends on the machine, so {@code reader} is asked again whenever a fix changes the loader's search. */
    public static Scenario of(Function<TargetMachine, Workload> reader, TargetMachine machine) {
        return new Scenario(reader, machine, reader.apply(machine));
    }

    /** For a workload that no loader is asked about. */
    public static Scenario of(Workload workload, TargetMachine machine) {
        return new Scenario(any -> workload, machine, workload);
    }

    public Workload workload() {
        return workload;
    }

    public TargetMachine target() {
        return machine;
    }

    /** The facts of the machine. Its files count only if the {@linkplain #target target} is examined. */
    public Machine machine() {
        return machine.machine();
    }

    /** The driver and GPUs that the workload meets. */
    public DriverStack driver() {
        return driver;
    }

    /** The driver's files and hardware on the machine, whatever was stated. */
    public InstalledDriver installedDriver() {
        return installed.get();
    }

    /** The members' units that use CUDA. */
    public List<CodeUnit> units() {
        return units.get();
    }

    private List<CodeUnit> findUnits() {
        List<CodeUnit> found = new ArrayList<>();
        for (Member member : workload.members()) {
            if (member.unit().isPresent() && member.unit().get().usesCuda()) {
                found.add(member.unit().get());
            }
        }
        return List.copyOf(found);
    }

    /** Those of one path. Several packages may load the same file. */
    public List<CodeUnit> unitsAt(String path) {
        return unitsByPath.get().getOrDefault(path, List.of());
    }

    /** The units, less the builds that the program picks only on other GPUs. */
    public List<CodeUnit> unitsOn(Gpu gpu) {
        Set<String> passedOver = passedOverOn.getOrDefault(gpu, Set.of());
        return units().stream()
                .filter(unit -> !passedOver.contains(unit.path()))
                .toList();
    }

    public List<LoadAttempt> loads() {
        List<LoadAttempt> loads = new ArrayList<>();
        for (Member member : workload.members()) {
            member.load().get().ifPresent(loads::add);
        }
        return loads;
    }

    public DriverNeeds needs() {
        return new DriverNeeds(units(), driver);
    }

    /** On a machine with another driver or GPUs, whose loader finds the same files. */
    public Scenario on(TargetMachine other) {
        return new Scenario(reader, other, workload);
    }

    /** On a machine whose loader may find other files. */
    public Scenario reloadedOn(TargetMachine other) {
        return of(reader, other);
    }

    /** With other members, and all else as it is. */
    public Scenario with(List<Member> members) {
        return new Scenario(this, workload.with(members), driver, passedOverOn);
    }

    /** With the required members, and those at some paths. */
    public Scenario requiredAnd(List<String> paths) {
        return paths.stream().anyMatch(optionalPaths.get()::contains) ? keeping(Set.copyOf(paths)) : required.get();
    }

    private Scenario keeping(Set<String> paths) {
        return with(workload.members().stream()
                .filter(member -> member.isRequired() || paths.contains(member.path()))
                .toList());
    }

    /** Another workload that meets the same driver, which is not worked out again. It is for judging, and not for trying fixes. */
    public Scenario with(Workload other) {
        return new Scenario(this, other, driver, Map.of());
    }

    /** For a machine of which only this is left. */
    public Scenario with(DriverStack other) {
        return new Scenario(this, workload, other, passedOverOn);
    }

    /** With the paths of the members that are not loaded on each GPU. */
    public Scenario passingOver(Map<Gpu, Set<String>> paths) {
        return new Scenario(this, workload, driver, paths);
    }

    /** Some members alone on some of the GPUs, without all that concerns the whole workload or the machine. */
    public Scenario part(List<Member> members, List<Gpu> gpus) {
        return new Scenario(this, Workload.builder().members(members).build(), driver.withGpus(gpus), passedOverOn);
    }

    /** One package of an environment alone. */
    public Scenario part(PackageInUse subject) {
        return new Scenario(
                this,
                Workload.builder()
                        .members(workload.membersOf(subject.installed()))
                        .subject(subject)
                        .build(),
                driver,
                passedOverOn);
    }
}
