package dev.cudafit;

import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.FileTree;
import dev.cudafit.base.Once;
import dev.cudafit.catalog.Components;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.LibraryName;
import dev.cudafit.catalog.OptionalNatives;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.code.Scan;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.container.MappedFile;
import dev.cudafit.model.machine.Identity;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.machine.Overrides;
import dev.cudafit.model.machine.Snapshot;
import dev.cudafit.model.python.Distribution;
import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.model.workload.DescribedUnit;
import dev.cudafit.predict.driver.TargetMachine;
import dev.cudafit.predict.loader.Bundle;
import dev.cudafit.predict.loader.Load;
import dev.cudafit.predict.loader.Located;
import dev.cudafit.predict.python.NamedEnvironment;
import dev.cudafit.read.files.Scanner;
import dev.cudafit.read.image.ImageContents;
import dev.cudafit.read.machine.VolumeMachine;
import dev.cudafit.read.process.RunningProcess;
import dev.cudafit.read.process.SystemPackages;
import dev.cudafit.read.python.Environments;
import dev.cudafit.result.UnreadableFile;
import dev.cudafit.scenario.MappedLibrary;
import dev.cudafit.scenario.MappedProcess;
import dev.cudafit.scenario.Member;
import dev.cudafit.scenario.Scenario;
import dev.cudafit.scenario.Workload;
import dev.cudafit.task.check.CheckOptions;
import dev.cudafit.task.check.FileScenarios;
import dev.cudafit.task.check.LockFiles;
import dev.cudafit.task.check.Scenarios;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the scenario of what a process has mapped. No load is predicted, since they have all happened. */
final class ProcessScenarios implements Scenarios {
    private final RunningProcess process;
    private final Machine machine;
    private final FileTree files;
    private final List<NamedEnvironment> environments;
    private final FileScenarios scenarios;
    private final SystemPackages systemPackages;

    ProcessScenarios(RunningProcess process, CheckOptions options, Scanner scanner) {
        this.process = process;
        this.machine = process.machine().machine();
        this.files = VolumeMachine.filesOf(process.machine().volume());
        this.systemPackages = new SystemPackages(files);
        this.environments = contents()
                .flatMap(path -> IntStream.range(0, path.depth())
                        .mapToObj(path::prefix)
                        .filter(folder -> folder.name().matches("(site|dist)-packages"))
                        .limit(1))
                .distinct()
                .map(site -> new Environments(files).prefixOf(site).orElse(site))
                .distinct()
                .flatMap(folder -> process.machine().pythonAt(folder, process.name(), scanner.progress()).stream())
                .filter(one -> one.hasGpuPackages(options.usage()))
                .toList();
        // NVIDIA's libraries are judged by their release, and a package's files with their package.
        List<FilePath> loose = contents()
                .filter(path -> nameOf(path).isEmpty()
                        && !SystemNames.isPartOfSystem(path.name())
                        && environments.stream()
                                .allMatch(one -> one.files().at(path.toString()).isEmpty()))
                .toList();
        Supplier<Scan> scan = Once.of(() -> scanner.scan(
                        List.of(process.machine().volume().rootCalled(process.name())),
                        ImageContents.selecting(machine.platform(), loose, List.of()))
                .withCodeIn(Set.of(process.name())));
        this.scenarios = new FileScenarios(
                environments,
                new LockFiles(List.of()),
                options,
                platform -> scan.get(),
                process.machine().libraries(scanner));
    }

    private Stream<FilePath> contents() {
        return process.mapped().stream().flatMap(file -> file.contents().stream());
    }

    private Optional<LibraryName> nameOf(FilePath path) {
        return Located.on(machine, path).flatMap(Located::nvidiaName);
    }

    /** The process has the driver and GPUs that it sees, unless the host states others or is another machine. */
    @Override
    public Scenario on(TargetMachine host) {
        boolean isOwnHost = host.stated().equals(Overrides.NOTHING) && !(host.machine() instanceof Snapshot);
        Overrides stated = isOwnHost
                ? Overrides.NOTHING
                : new Overrides(
                        host.driver().driver(),
                        host.stated().compat(),
                        host.driver().gpus(),
                        Optional.empty());
        return Scenario.of(
                inside -> mappedOf(scenarios.on(inside).workload()),
                TargetMachine.examined(machine, stated, machine.environment()));
    }

    @Override
    public Scenario withDamageOn(TargetMachine host) {
        return on(host);
    }

    @Override
    public List<UnreadableFile> unreadable() {
        return scenarios.unreadable();
    }

    private Workload mappedOf(Workload predicted) {
        Set<FilePath> mapped = contents().collect(toSet());
        Predicate<Member> isMapped =
                member -> realPathOf(member).filter(mapped::contains).isPresent();
        Workload used = predicted.replacing(
                predicted.packages().stream()
                        .filter(one -> one.installed().members().stream()
                                .filter(member ->
                                        realPathOf(member).flatMap(this::nameOf).isEmpty())
                                .noneMatch(isMapped))
                        .map(one -> one.facts().id())
                        .collect(toSet()),
                List.of(),
                List.of());
        List<Member> members = new ArrayList<>(used.members().stream()
                .filter(isMapped)
                .map(Member::withoutLoad)
                .toList());
        Set<FilePath> judged =
                members.stream().flatMap(member -> realPathOf(member).stream()).collect(toSet());
        Set<FilePath> withCuda = members.stream()
                .filter(member -> member.unit().filter(CodeUnit::usesCuda).isPresent())
                .flatMap(member -> realPathOf(member).stream())
                .collect(toSet());
        List<MappedLibrary> libraries = new ArrayList<>();
        List<Skipped> unread = new ArrayList<>();
        for (MappedFile file : process.mapped()) {
            MappedLibrary library = describe(file);
            if (library.name().isPresent()
                    || file.contents().filter(withCuda::contains).isPresent()) {
                libraries.add(library);
            }
            if (library.name().isPresent()
                    && file.contents().filter(judged::contains).isEmpty()) {
                unitOf(library).ifPresent(unit -> members.add(Member.of(unit).ownedBy(library.packageName())));
            } else if (file.contents().isEmpty()
                    && !SystemNames.isPartOfSystem(file.path().name())
                    && !file.path().name().startsWith("memfd:")) {
                unread.add(new Skipped(
                        process.name(),
                        file.path().toString(),
                        Skipped.Kind.MAPPING,
                        "it is no longer at that path, and the process's copy may not be read"));
            }
        }
        Optional<Load> libcuda = libraries.stream()
                .flatMap(library -> library.located().stream())
                .filter(file -> file.nvidiaName().map(LibraryName::id).equals(Optional.of(Components.CUDA)))
                .findFirst()
                .map(file -> Load.of(machine, file, Load.Hosting.DLOPEN, Bundle.NONE));
        return used.asMapped(new MappedProcess(process.name(), libraries), members, libcuda)
                .lacking(unread);
    }

    private Optional<FilePath> realPathOf(Member member) {
        return FilePath.isAbsolute(member.path()) ? files.real(FilePath.parse(member.path())) : Optional.empty();
    }

    /** An optional library, such as the profiler's, is listed and not judged, as in an environment. */
    private static Optional<CodeUnit> unitOf(MappedLibrary library) {
        return library.name()
                .filter(name -> name.library().role() != Library.Role.DRIVER
                        && OptionalNatives.purposeOf(name.fileName()).isEmpty())
                .flatMap(name -> DescribedUnit.ofComponent(
                        library.path(),
                        name.id(),
                        Optional.of(name),
                        library.located().map(Located::identity).orElse(Identity.NONE)));
    }

    private MappedLibrary describe(MappedFile file) {
        Optional<Located> located = file.contents().flatMap(path -> Located.on(machine, path));
        Optional<LibraryName> name = located.flatMap(Located::nvidiaName)
                .or(() -> Libraries.recognise(file.path().name()));
        Optional<Distribution> inPython = environments.stream()
                .flatMap(one -> one.python().environment().distributions().stream())
                .filter(one -> one.natives().containsKey(file.path()))
                .findFirst();
        Identity identity = name.filter(known -> known.library().role() != Library.Role.DRIVER)
                .flatMap(any -> located)
                .map(Located::identity)
                .orElse(Identity.NONE);
        Optional<String> ofDriver = located.filter(
                        any -> name.map(LibraryName::id).equals(Optional.of(Components.CUDA)))
                .flatMap(known -> machine.driverLibrary(known.file().realPath()).release())
                .map(String::valueOf);
        // The package on the disk may be of another release than a file that it has replaced.
        boolean isCurrent = file.state() == MappedFile.State.CURRENT;
        return new MappedLibrary(
                file,
                name,
                located,
                ofDriver.or(() -> identity.ownVersion().map(String::valueOf))
                        .or(() -> name.isPresent()
                                ? Optional.of(file.path().name())
                                        .filter(own -> own.contains(".so."))
                                        .map(own -> own.replaceFirst(".*\\.so\\.", ""))
                                : inPython.filter(any -> isCurrent).map(Distribution::version)),
                identity.owners().stream()
                        .findFirst()
                        .or(() -> inPython.map(one -> one.name() + (isCurrent ? " " + one.version() : "")))
                        .or(() -> systemPackages.ownerOf(file.path())));
    }
}
