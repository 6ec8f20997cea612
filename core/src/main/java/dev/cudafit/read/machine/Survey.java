package dev.cudafit.read.machine;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Once;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.ComponentId;
import dev.cudafit.catalog.HostLibraries;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Symbols;
import dev.cudafit.model.machine.Component;
import dev.cudafit.model.machine.ContainerRuntime;
import dev.cudafit.model.machine.DriverLibrary;
import dev.cudafit.model.machine.Framework;
import dev.cudafit.model.machine.Hardware;
import dev.cudafit.model.machine.HostCompiler;
import dev.cudafit.model.machine.Identity;
import dev.cudafit.model.machine.LibraryFile;
import dev.cudafit.model.machine.LoaderSetup;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.machine.Place;
import dev.cudafit.model.machine.Probe;
import dev.cudafit.model.machine.Snapshot;
import dev.cudafit.model.machine.VisibleDevices;
import dev.cudafit.model.machine.WheelFloor;
import dev.cudafit.model.python.InstalledPython;
import dev.cudafit.predict.loader.Load;
import dev.cudafit.read.live.LiveDriver;
import dev.cudafit.read.volume.Volume;
import dev.cudafit.result.ComponentKind;
import dev.cudafit.result.FoundVia;
import dev.cudafit.result.UnreadableFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A machine whose facts are read from its files when they are first needed, and then kept. */
public final class Survey implements Machine {
    private static final Pattern MATTERS = Pattern.compile(
            "CUDA_(HOME|PATH|VISIBLE_DEVICES|DEVICE_ORDER|(FORCE|DISABLE)(_PTX)?_JIT|PATHFINDER_\\w+)|CUDAFIT_PIN_\\w+"
                    + "|LD_LIBRARY_PATH|LD_PRELOAD|LD_BIND_NOW|GLIBC_TUNABLES|PATH|CONDA_PREFIX|VIRTUAL_ENV|CUDNN_PATH|NCCL_HOME|NVIDIA_DRIVER_CAPABILITIES"
                    + "|CC|LIBRARY_PATH|CUDA_ROOT|XLA_FLAGS|TRITON_(LIBCUDA|PTXAS(_BLACKWELL)?)_PATH");

    private final Site site;
    private final Root root;
    private final LiveDisk disk;
    private final Identifier identifier;
    private final Optional<StartedLoader> started;
    private final Supplier<Map<String, List<FilePath>>> libraryPaths;
    private final Supplier<ComponentSearch> search;
    private final Supplier<HardwareSurvey.Result> hardware;
    private final Supplier<LoaderSetup> loader;
    private final Supplier<Map<String, String>> environment = Once.of(this::variablesThatMatter);
    private final Supplier<Optional<InstalledPython>> python;
    private final Supplier<List<Framework>> frameworks;
    private final Map<List<Object>, Identity> identities = new ConcurrentHashMap<>();
    private final Map<FilePath, DriverLibrary> driverLibraries = new ConcurrentHashMap<>();

    private CompletableFuture<Optional<Probe>> probe = CompletableFuture.completedFuture(Optional.empty());

    public Survey(Site site) {
        this(site, root -> Optional.empty(), Map::of);
    }

    /** The inside of a container that is started from the image at the site's root. */
    static Survey ofContainer(Site site, Volume volume) {
        return new Survey(
                site, root -> Optional.of(new StartedLoader(site, root)), Once.of(() -> LibraryPaths.in(volume)));
    }

    private Survey(
            Site site,
            Function<Root, Optional<StartedLoader>> start,
            Supplier<Map<String, List<FilePath>>> libraryPaths) {
        this.libraryPaths = libraryPaths;
        this.site = site;
        this.root = new Root(site.root(), site.platform().isWindows());
        this.disk = new LiveDisk(root);
        this.identifier = new Identifier(site, root);
        this.search = Once.of(() -> new ComponentSearch(site, root, this));
        this.hardware = Once.of(new HardwareSurvey(site, root)::survey);
        this.started = start.apply(root);
        this.loader = Once.of(() -> started.map(StartedLoader::setup).orElseGet(() -> LoaderSurvey.of(site, root)));
        this.python = Once.of(() -> new PythonSurvey(root, this).active(places()));
        this.frameworks = Once.of(() -> FrameworkSurvey.of(root, places(), python()));
    }

    /** Returns a survey that asks the driver meanwhile, if the machine shows any sign of one. */
    static Survey probing(Site site, LiveDriver driver) {
        Survey survey = new Survey(site);
        survey.probe = CompletableFuture.supplyAsync(
                () -> Load.plainChoice(survey, site.platform().driverLibrary()).isPresent()
                                || survey.hardware().hasNvidiaHardware()
                        ? Optional.of(driver.probe())
                        : Optional.empty(),
                task -> {
                    Thread thread = new Thread(task, "cudafit probe");
                    thread.setDaemon(true);
                    thread.start();
                });
        return survey;
    }

    /** What the answers so far depend on; see {@link Footprint}. */
    public Map<String, String> footprint() {
        return root.footprint();
    }

    /** Spares reading the headers of a library or program again. */
    void learn(FilePath path, Binary binary) {
        disk.learn(path, binary);
    }

    /** Where this process finds a file of the machine. */
    Path localPath(FilePath realPath) {
        return root.local(realPath);
    }

    /** Reads all that the rules could ask. */
    public Snapshot snapshot() {
        List<FilePath> libraryFolders = places().stream()
                .flatMap(place -> search.get().folders(place, ComponentKind.LIB).stream())
                .toList();
        return new Recorder(this, site, root).record(libraryFolders);
    }

    @Override
    public Platform platform() {
        return site.platform();
    }

    @Override
    public Map<String, String> environment() {
        return environment.get();
    }

    @Override
    public Hardware hardware() {
        return hardware.get().hardware();
    }

    @Override
    public Optional<Probe> probe() {
        return probe.join();
    }

    @Override
    public LoaderSetup loader() {
        return loader.get();
    }

    @Override
    public List<Place> places() {
        return search.get().places();
    }

    @Override
    public Stream<Component> copies(ComponentId id) {
        return search.get().copies(id);
    }

    @Override
    public List<FilePath> onPath(ComponentId binary) {
        return site.onPath(root, binary.name())
                .flatMap(path -> root.program(path).stream())
                .toList();
    }

    @Override
    public Optional<Component> at(ComponentId id, FilePath path, FoundVia via) {
        return search.get().at(id, path, via);
    }

    @Override
    public Optional<HostCompiler> hostCompiler(FilePath nvcc) {
        return new HostCompilerSurvey(site, root).of(nvcc);
    }

    @Override
    public Identity identify(ComponentId id, FilePath realPath) {
        return identities.computeIfAbsent(List.of(id, realPath), key -> identifier.identify(id, realPath));
    }

    @Override
    public DriverLibrary driverLibrary(FilePath realPath) {
        return driverLibraries.computeIfAbsent(realPath, file -> DriverLibrarySurvey.of(root, file));
    }

    @Override
    public Optional<InstalledPython> python() {
        return python.get();
    }

    /** Empty unless the folder is a Python environment. */
    Optional<InstalledPython> pythonAt(FilePath folder, Consumer<String> progress) {
        return new PythonSurvey(root, this).at(folder, progress);
    }

    @Override
    public Optional<FilePath> realFile(FilePath path) {
        if (isHosts(path)) {
            return Optional.of(path);
        }
        return root.isFile(path) ? root.program(path) : Optional.empty();
    }

    @Override
    public List<Framework> frameworks() {
        return frameworks.get();
    }

    @Override
    public List<WheelFloor> wheelFloors() {
        return WheelFloorSurvey.of(root, platform(), places());
    }

    @Override
    public List<UnreadableFile> obstacles() {
        return search.get().obstacles();
    }

    @Override
    public Optional<LibraryFile> library(FilePath path) {
        return isHosts(path) ? Optional.empty() : disk.library(path);
    }

    /** Whether a container has one of its host's libraries at the path, whatever its image has there. */
    private boolean isHosts(FilePath path) {
        return started.isPresent() && started.get().isHosts(path);
    }

    Optional<StartedLoader> started() {
        return started;
    }

    @Override
    public boolean isMountedAtStart(String library) {
        return started.isPresent() && HostLibraries.capabilityOf(library).isPresent();
    }

    @Override
    public List<FilePath> librariesCalled(String name) {
        return libraryPaths.get().getOrDefault(name, List.of());
    }

    @Override
    public boolean isWholeSystem() {
        return started.isPresent() || Machine.super.isWholeSystem();
    }

    @Override
    public Optional<ContainerRuntime> containerRuntime() {
        return hardware().isContainer() ? Optional.empty() : ContainerRuntimeSurvey.of(root);
    }

    @Override
    public Optional<Symbols> symbols(LibraryFile library) {
        return disk.symbols(library);
    }

    @Override
    public Optional<Symbols> symbolVersions(LibraryFile library) {
        return disk.symbolVersions(library);
    }

    @Override
    public boolean mayHaveFolder(FilePath folder) {
        return root.isFolder(folder);
    }

    @Override
    public boolean knows(FilePath folder) {
        return true;
    }

    private Map<String, String> variablesThatMatter() {
        Map<String, String> kept = new TreeMap<>(site.environment());
        kept.keySet().removeIf(name -> !MATTERS.matcher(name).matches());
        kept.computeIfPresent(
                VisibleDevices.VARIABLE,
                (name, value) ->
                        VisibleDevices.withoutUuids(value, () -> hardware.get().uuids()));
        return Collections.unmodifiableMap(kept);
    }
}
