package dev.cudafit.predict.python;

import static java.util.Comparator.comparing;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.FilePath;
import dev.cudafit.base.Once;
import dev.cudafit.catalog.Companions;
import dev.cudafit.catalog.KnownPackage;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.PackageLoading;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Linkage;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.python.Distribution;
import dev.cudafit.model.python.InstalledPython;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.model.workload.Usage;
import dev.cudafit.predict.loader.Bundle;
import dev.cudafit.predict.loader.Load;
import dev.cudafit.predict.loader.Located;
import dev.cudafit.predict.loader.Mapped;
import dev.cudafit.predict.loader.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Simulates what a process loads when it imports one package. */
public final class Imports {
    private final Interpreter interpreter;
    private final GpuPackage owner;
    private final Optional<Imports> framework;
    private final PackageLoading loading;
    private final List<Entries.Entry> entries;
    private final Supplier<List<Located>> preloads = Once.of(this::findPreloads);

    /** Whether cuDNN's engines, which only some calls need, are opened too. */
    public enum Reach {
        ALWAYS_NEEDED,
        EVERYTHING
    }

    /** Frameworks must come before their extensions. */
    public static List<Imports> ofAll(Interpreter interpreter, List<GpuPackage> packages, Usage usage) {
        List<Imports> all = new ArrayList<>();
        for (GpuPackage one : packages) {
            Optional<KnownPackage> extended = one.framework();
            all.add(new Imports(
                    interpreter,
                    one,
                    usage,
                    all.stream()
                            .filter(earlier -> extended.isPresent()
                                    && earlier.owner.known().equals(extended))
                            .findFirst()));
        }
        return List.copyOf(all);
    }

    /** {@code framework} is imported before it. */
    private Imports(Interpreter interpreter, GpuPackage owner, Usage usage, Optional<Imports> framework) {
        this.interpreter = interpreter;
        this.owner = owner;
        this.framework = framework;
        this.loading = owner.loading();
        this.entries = owner.isCpuBuild()
                ? List.of()
                : Entries.of(owner, interpreter, usage, framework.flatMap(first -> first.owner.cuda()));
    }

    public GpuPackage owner() {
        return owner;
    }

    /** The one that it extends, if that is installed. */
    public Optional<GpuPackage> framework() {
        return framework.map(Imports::owner);
    }

    public List<Entries.Entry> entries() {
        return entries;
    }

    /** Empty for what no loader is given: bare GPU code, or a file in an archive. */
    public Optional<Load> load(CudaFile entry, Reach reach) {
        if (entry.file().isInArchive() || entry.platform().isEmpty()) {
            return Optional.empty();
        }
        return interpreter
                .locate(EnvironmentFiles.pathOf(entry))
                .map(file -> entry.binary().kind() == Binary.Kind.PROGRAM
                        ? Load.of(interpreter.machine(), file, Load.Hosting.PROGRAM, new Search(file, reach))
                        : load(file, reach));
    }

    /** For a library that the package opens. */
    public Load load(Located file, Reach reach) {
        return Load.inPython(interpreter.machine(), interpreter.program(), earlier(), file, new Search(file, reach));
    }

    private List<Located> earlier() {
        List<Located> earlier = new ArrayList<>();
        framework.ifPresent(first -> {
            earlier.addAll(first.earlier());
            first.ownFiles()
                    .filter(path -> path.name().startsWith("_C."))
                    .flatMap(path -> interpreter.locate(path).stream())
                    .forEach(earlier::add);
        });
        earlier.addAll(preloads.get());
        return earlier;
    }

    private Stream<FilePath> ownFiles() {
        return owner.files().stream().filter(file -> !file.file().isInArchive()).map(EnvironmentFiles::pathOf);
    }

    private List<Located> findPreloads() {
        List<Located> files = new ArrayList<>();
        if (interpreter.machine().platform().isWindows()) {
            return files;
        }
        loading.first()
                .flatMap(name ->
                        ownFiles().filter(path -> path.name().equals(name)).findFirst())
                .flatMap(interpreter::locate)
                .ifPresent(files::add);
        List<FilePath> inWheels =
                interpreter.files().installed().filter(this::isOfWheel).toList();
        for (PackageLoading.Preload preload :
                owner.isCpuBuild() ? List.<PackageLoading.Preload>of() : loading.preloads()) {
            List<FilePath> copies = inWheels.stream()
                    .filter(path -> path.name().startsWith("lib" + preload.library() + ".so."))
                    .toList();
            Optional<Located> found = Stream.of(
                            preload.folder(),
                            "cu" + owner.cuda().map(CudaVersion::major).orElse(0))
                    .flatMap(folder -> copies.stream()
                            .filter(path -> path.parent().parent().name().equals(folder)))
                    .flatMap(path -> interpreter.locate(path).stream())
                    .findFirst();
            if (found.isEmpty() && loading.stopsAtGap()) {
                break;
            }
            found.ifPresent(files::add);
        }
        return files;
    }

    /** Whether it is one of NVIDIA's libraries in a wheel of NVIDIA's, and no copy that another package brought for itself. */
    private boolean isOfWheel(FilePath path) {
        return Libraries.recognise(path.name()).isPresent()
                && interpreter.environment().sitePackages().stream()
                        .anyMatch(site -> path.startsWith(site)
                                && path.depth() > site.depth()
                                && SystemNames.NVIDIA_PACKAGE.has(path.names().get(site.depth()) + "-"));
    }

    /** Of two wheels with one SONAME, that of the package's own major. */
    private Stream<FilePath> inWheels(String name) {
        String own = "cu" + owner.cuda().map(CudaVersion::major).orElse(0);
        boolean isSplit = owner.cuda().filter(toolkit -> toolkit.major() < 13).isPresent();
        return interpreter.files().named(name).stream()
                .filter(this::isOfWheel)
                .sorted(comparing(path ->
                        isSplit ? path.names().contains("cu13") : !path.names().contains(own)));
    }

    private Stream<FilePath> ofPackage(String name) {
        return interpreter.files().named(name).stream().filter(path -> isOwnedByAny(path, owner.parts().stream()));
    }

    private Stream<FilePath> ofRequirements(String name) {
        return interpreter.files().named(name).stream()
                .filter(path -> isOwnedByAny(
                        path,
                        Stream.concat(owner.needs().stream(), owner.optionalNeeds().stream())
                                .flatMap(need -> need.installed().stream())));
    }

    private boolean isOwnedByAny(FilePath path, Stream<Distribution> distributions) {
        List<String> owners = interpreter.files().ownersOf(path).stream()
                .map(Distribution::key)
                .toList();
        return distributions.anyMatch(one -> owners.contains(one.key()));
    }

    /** Whether the environment's own metadata says that a library should be in it. */
    private boolean shouldBring(String name) {
        Stream<Distribution> asked = Stream.concat(
                owner.parts().stream(),
                Stream.concat(owner.needs().stream(), owner.optionalNeeds().stream())
                        .flatMap(need -> need.installed().stream()));
        return owner.needs().stream().anyMatch(need -> need.supplies(name))
                || owner.framework()
                        .or(owner::known)
                        .filter(known -> known.isExtendedThrough(name))
                        .isPresent()
                || asked.anyMatch(one -> one.natives().entrySet().stream()
                        .anyMatch(file -> file.getValue() == Distribution.State.GONE
                                && file.getKey().name().equalsIgnoreCase(name)))
                || framework.filter(first -> first.shouldBring(name)).isPresent();
    }

    /** What Python and the package add to the loader's own search. */
    private final class Search implements Bundle {
        private final Located root;
        private final Reach reach;

        Search(Located root, Reach reach) {
            this.root = root;
            this.reach = reach;
        }

        /** On Windows a package names the folders of its DLLs, and those come before PATH. */
        @Override
        public Optional<Located> packed(String name, Mapped requester) {
            if (interpreter.machine().platform().isWindows()) {
                return first(Stream.concat(ofPackage(name), framework.stream().flatMap(one -> one.ofPackage(name))));
            }
            return loading.wheels() == PackageLoading.Wheels.FIRST ? first(inWheels(name)) : Optional.empty();
        }

        @Override
        public Step stepOf(Located packed) {
            return Step.PACKAGE;
        }

        @Override
        public Optional<Located> neighbour(String name) {
            boolean preloads = owner.habits().contains(InstalledPython.Habit.PRELOADS)
                    || interpreter.machine().platform().isWindows();
            boolean takesWheels = preloads || loading.wheels() != PackageLoading.Wheels.NEVER || framework.isPresent();
            return first(Stream.of(
                                    ofPackage(name),
                                    framework.stream().flatMap(one -> one.ofPackage(name)),
                                    takesWheels ? inWheels(name) : Stream.<FilePath>empty(),
                                    preloads ? ofRequirements(name) : Stream.<FilePath>empty(),
                                    onAbsoluteRunPath(name))
                            .flatMap(paths -> paths))
                    .or(() -> inSelectedToolkit(name));
        }

        /** A machine that is not the one the environment lies on has none of its folders, but will once it runs there. */
        private Stream<FilePath> onAbsoluteRunPath(String name) {
            Linkage linkage = root.file().linkage();
            return Stream.concat(linkage.rpath().stream(), linkage.runpath().stream())
                    .filter(FilePath::isAbsolute)
                    .map(folder -> FilePath.parse(folder).resolve(name))
                    .filter(path -> interpreter.brings(path)
                            || interpreter
                                    .locate(path)
                                    .flatMap(file -> interpreter
                                            .files()
                                            .at(file.file().realPath().toString()))
                                    .isPresent());
        }

        /** cuda.pathfinder looks there after the loader. */
        private Optional<Located> inSelectedToolkit(String name) {
            Machine machine = interpreter.machine();
            return Stream.of("CUDA_PATH", "CUDA_HOME")
                    .flatMap(variable -> Stream.ofNullable(machine.environment().get(variable)))
                    .filter(home -> loading.wheels() == PackageLoading.Wheels.FIRST && FilePath.isAbsolute(home))
                    .limit(1)
                    .flatMap(home -> Stream.of("lib64", "lib", "bin", "bin/x64")
                            .map(folder -> FilePath.parse(home).resolve(folder).resolve(name)))
                    .flatMap(path -> Located.on(machine, path).stream())
                    .findFirst();
        }

        private Optional<Located> first(Stream<FilePath> paths) {
            return paths.flatMap(path -> interpreter.locate(path).stream()).findFirst();
        }

        @Override
        public List<String> openedBy(Mapped file) {
            boolean isOpener = file.realPath().equals(root.file().realPath())
                    && loading.opener()
                            .filter(name -> name.matcher(file.name()).matches())
                            .isPresent();
            return isOpener ? owner.cuda().map(loading::namesOpenedWith).orElse(List.of()) : List.of();
        }

        @Override
        public boolean opensPartsOf(Library library) {
            return !loading.idle().contains(library.name())
                    && (reach == Reach.EVERYTHING || !Companions.areSometimesNeeded(library));
        }

        @Override
        public boolean leavesToMachine(String name) {
            return interpreter.sight() == Interpreter.Sight.NOTHING && !shouldBring(name);
        }

        @Override
        public boolean mustBring(String name) {
            return interpreter.sight() == Interpreter.Sight.NOTHING && shouldBring(name);
        }
    }
}
