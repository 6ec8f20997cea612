package dev.cudafit.read.machine;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.FileTree;
import dev.cudafit.base.Platform;
import dev.cudafit.model.container.ImageConfig;
import dev.cudafit.model.container.LibcudaCopy;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.python.InstalledPython;
import dev.cudafit.predict.loader.LibrarySource;
import dev.cudafit.predict.loader.Located;
import dev.cudafit.predict.python.EnvironmentFiles;
import dev.cudafit.predict.python.NamedEnvironment;
import dev.cudafit.read.files.Scanner;
import dev.cudafit.read.volume.Volume;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A machine whose files are those of a {@link Volume}, with the means to read a workload from it. */
public final class VolumeMachine {
    private final Volume volume;
    private final Survey survey;

    private VolumeMachine(Volume volume, Survey survey) {
        this.volume = volume;
        this.survey = survey;
    }

    /** The inside of a container, once it has been started with a GPU. {@code python} is the environment that its command names. */
    public static VolumeMachine ofContainer(Volume volume, ImageConfig config, Optional<FilePath> python) {
        return new VolumeMachine(
                volume,
                Survey.ofContainer(
                        siteOf(
                                volume,
                                config.platform(),
                                config.environment(),
                                python.stream().toList(),
                                config.workingFolder()),
                        volume));
    }

    /** The machine as a process sees it. */
    public static VolumeMachine ofProcess(Volume volume, Map<String, String> environment, FilePath workingFolder) {
        Platform platform = Site.platformOf(volume.root(), Platform.ofThisJvm().cpu());
        return new VolumeMachine(volume, new Survey(siteOf(volume, platform, environment, List.of(), workingFolder)));
    }

    private static Site siteOf(
            Volume volume,
            Platform platform,
            Map<String, String> environment,
            List<FilePath> explicit,
            FilePath workingFolder) {
        return new Site(Optional.of(volume.root()), platform, environment, explicit, workingFolder, Optional.empty());
    }

    public static FileTree filesOf(Volume volume) {
        return new Root(Optional.of(volume.root()), false);
    }

    public Volume volume() {
        return volume;
    }

    public Machine machine() {
        return survey;
    }

    public List<LibcudaCopy> libcudas() {
        return survey.started().map(StartedLoader::libcudas).orElse(List.of());
    }

    public List<FilePath> hostsFolder() {
        return survey.started().map(StartedLoader::hostsFolder).orElse(List.of());
    }

    /** The environment that Python would import from, if it has a package for the GPU. */
    public Optional<NamedEnvironment> activePython(String input) {
        return survey.python().map(python -> named(python, input));
    }

    public Optional<NamedEnvironment> pythonAt(FilePath folder, String input, Consumer<String> progress) {
        return survey.pythonAt(folder, progress).map(python -> named(python, input));
    }

    private NamedEnvironment named(InstalledPython python, String input) {
        return new NamedEnvironment(input, python, new EnvironmentFiles(python), survey, true);
    }

    /** For this machine, also once a fix has changed its variables. */
    public Function<Machine, LibrarySource> libraries(Scanner scanner) {
        LibraryReader reader = new LibraryReader(file -> Optional.empty(), scanner);
        return judged -> reader.with(file -> Located.on(judged, FilePath.parse(file.file())));
    }
}
