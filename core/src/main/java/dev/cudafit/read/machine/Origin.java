package dev.cudafit.read.machine;

import static java.util.stream.Collectors.toMap;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Once;
import dev.cudafit.base.Platform;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.machine.Links;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.machine.Snapshot;
import dev.cudafit.predict.loader.Located;
import dev.cudafit.predict.python.EnvironmentFiles;
import dev.cudafit.predict.python.NamedEnvironment;
import dev.cudafit.read.files.Failures;
import dev.cudafit.read.files.LocalPaths;
import dev.cudafit.read.live.LiveDriver;
import dev.cudafit.read.python.Environments;
import dev.cudafit.result.BadInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Where a machine's facts come from: this machine, a folder that holds its files, or a snapshot. */
public record Origin(
        Platform own,
        Map<String, String> environment,
        Optional<Path> root,
        Optional<Snapshot> snapshot,
        List<Path> installations) {
    public static Origin thisMachine(Map<String, String> environment) {
        Platform own = Platform.ofThisJvm();
        return new Origin(own, Map.copyOf(environment), Optional.empty(), Optional.empty(), List.of());
    }

    public Origin withEnvironment(Map<String, String> variables) {
        return new Origin(own, Map.copyOf(variables), root, snapshot, installations);
    }

    public Origin withRoot(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException("the root " + folder + " is not a folder");
        }
        try {
            return new Origin(own, environment, Optional.of(folder.toRealPath()), Optional.empty(), installations);
        } catch (IOException e) {
            throw new BadInputException("cannot read the root " + folder + ": " + Failures.reason(e));
        }
    }

    public Origin withSnapshot(Path file) {
        try {
            return new Origin(own, environment, Optional.empty(), Optional.of(SnapshotFile.read(file)), List.of());
        } catch (IOException e) {
            throw new BadInputException("cannot read the snapshot " + file + ": " + Failures.reason(e));
        }
    }

    public Origin withInstallation(Path folder) {
        if (snapshot.isPresent()) {
            throw new BadInputException("a folder cannot be added to a snapshot; add it when the snapshot is taken");
        }
        if (!new Root(root, false).isFolder(onMachine(folder))) {
            throw new BadInputException(folder + " is not a folder"
                    + root.map(base -> " inside the root " + base).orElse(""));
        }
        return new Origin(
                own,
                environment,
                root,
                snapshot,
                Stream.concat(installations.stream(), Stream.of(folder)).toList());
    }

    /** False for this machine as it is. */
    public boolean wasNamed() {
        return root.isPresent() || snapshot.isPresent() || !installations.isEmpty();
    }

    public boolean isThisMachine() {
        return root.isEmpty() && snapshot.isEmpty();
    }

    /** {@code platform} overrides what a root seems to be. {@code driver} is asked only on this machine. */
    public Machine open(Optional<Platform> platform, Optional<LiveDriver> driver) {
        if (snapshot.isPresent()) {
            return snapshot.get();
        }
        List<FilePath> explicit = installations.stream().map(this::onMachine).toList();
        if (root.isEmpty()) {
            Site site = local(explicit);
            return driver.map(live -> Survey.probing(site, live)).orElseGet(() -> new Survey(site));
        }
        Platform chosen = platform.orElseGet(() -> Site.platformOf(root.get(), own.cpu()));
        return new Survey(new Site(
                root,
                chosen,
                variables(chosen),
                explicit,
                FilePath.parse(chosen.isWindows() ? "C:/" : "/"),
                Optional.empty()));
    }

    /** Finds a file that is being checked: on the machine if it lies there, and else on this one. */
    public Function<NativeFile, Optional<Located>> locator(Machine machine) {
        Supplier<Machine> local = Once.of(() -> isThisMachine() ? machine : new Survey(local(List.of())));
        return file -> {
            Path path;
            try {
                path = LocalPaths.of(file.file());
            } catch (InvalidPathException e) {
                // A name that the locale cannot decode may be that of several files.
                return Optional.empty();
            }
            Optional<FilePath> inside = insideRoot(path)
                    .map(below -> machine.loader().workingFolder().resolve(below.toString()));
            Machine disk = inside.isPresent() ? machine : local.get();
            FilePath place =
                    inside.orElseGet(() -> FilePath.parse(path.toAbsolutePath().toString()));
            if (inside.isEmpty() && disk instanceof Survey survey) {
                survey.learn(place, file.binary());
            }
            return Located.on(disk, place);
        };
    }

    /** Empty unless the path is a Python environment. It is read from the machine if it lies there, and else from this one. */
    public Optional<NamedEnvironment> pythonAt(Path path, Machine machine, Consumer<String> progress) {
        if (!Files.isDirectory(path)) {
            return Optional.empty();
        }
        boolean liesOnMachine = isThisMachine() || insideRoot(path).isPresent();
        Survey disk = liesOnMachine && machine instanceof Survey survey ? survey : new Survey(local(List.of()));
        FilePath folder = insideRoot(path)
                .map(inside -> disk.loader().workingFolder().resolve(inside.toString()))
                .orElseGet(() -> FilePath.parse(path.toAbsolutePath().toString()));
        return disk.pythonAt(folder, progress)
                .map(python -> new NamedEnvironment(
                        path.toString(), python, new EnvironmentFiles(python), disk, liesOnMachine));
    }

    /** A file of the root may be named as that machine would name it. Its links must not lead out of the root. */
    public Path toRead(Path file) {
        if (root.isEmpty()) {
            return file;
        }
        Root files = new Root(root, false);
        Optional<FilePath> inside = insideRoot(file);
        if (inside.isEmpty() && Files.exists(file)) {
            return file;
        }
        FilePath path = inside.orElseGet(() -> onMachine(file));
        Optional<FilePath> real = Links.resolve(path, files::target);
        return real.equals(inside) || (inside.isEmpty() && !files.exists(path)) ? file : files.local(real.orElse(path));
    }

    public List<String> userNames() {
        Stream<String> named = Stream.of("USER", "LOGNAME", "USERNAME", "HOME", "USERPROFILE")
                .flatMap(name -> Stream.ofNullable(environment.get(name)));
        return Stream.concat(named, Stream.of(System.getProperty("user.name", "")))
                .map(NativeFile::lastName)
                .filter(name -> !name.contains("/"))
                .toList();
    }

    private Site local(List<FilePath> explicit) {
        FilePath java = FilePath.parse(System.getProperty("java.home", ""))
                .resolve(own.isWindows() ? "bin/java.exe" : "bin/java");
        return new Site(
                Optional.empty(),
                own,
                variables(own),
                explicit,
                FilePath.parse(Path.of("").toAbsolutePath().toString()),
                Optional.of(java));
    }

    /** Windows ignores the case of names, and commonly writes "Path". */
    private Map<String, String> variables(Platform platform) {
        return platform.isWindows()
                ? environment.entrySet().stream()
                        .collect(toMap(
                                variable -> variable.getKey().toUpperCase(Locale.ROOT),
                                Map.Entry::getValue,
                                (first, later) -> first))
                : environment;
    }

    private FilePath onMachine(Path path) {
        return insideRoot(path)
                .orElseGet(() -> FilePath.parse(
                        root.isPresent()
                                ? path.toString()
                                : path.toAbsolutePath().toString()));
    }

    private Optional<FilePath> insideRoot(Path path) {
        Path absolute = path.toAbsolutePath().normalize();
        return root.filter(absolute::startsWith)
                .map(base -> FilePath.parse(
                        "/" + base.relativize(absolute).toString().replace(File.separatorChar, '/')));
    }

    public boolean isPythonEnvironment(Path folder) {
        return new Environments(new Root(root, false)).isEnvironment(onMachine(folder));
    }
}
