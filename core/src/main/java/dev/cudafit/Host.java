package dev.cudafit;

import dev.cudafit.facts.GpuSetup;
import dev.cudafit.facts.Scan;
import dev.cudafit.model.Platform;
import dev.cudafit.predict.CudaFile;
import dev.cudafit.result.BadInputException;
import dev.cudafit.rules.Checker;
import dev.cudafit.scan.FactCache;
import dev.cudafit.scan.Scanner;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The machine that cudafit works on: its platform and environment variables. */
public final class Host {
    private final Platform platform;
    private final Map<String, String> environment;
    private final Consumer<String> progress;

    private Host(Platform platform, Map<String, String> environment, Consumer<String> progress) {
        this.platform = platform;
        this.environment = Map.copyOf(environment);
        this.progress = progress;
    }

    static Host current() {
        Platform platform = new Platform(
                Platform.Os.named(System.getProperty("os.name", "")),
                Platform.Cpu.named(System.getProperty("os.arch", "")));
        return new Host(platform, System.getenv(), path -> {});
    }

    /** Returns this host with {@code variables} as its whole environment. */
    public Host withEnvironment(Map<String, String> variables) {
        return new Host(platform, variables, progress);
    }

    /** Returns a host that gives {@code listener} the path of each file before it is read. */
    public Host withProgress(Consumer<String> listener) {
        return new Host(platform, environment, listener);
    }

    /**
     * Judges programs, libraries, jars, wheels, folders, fatbins, cubins and PTX against a described machine. This
     * host's {@code CUDA_FORCE_PTX_JIT} and {@code CUDA_DISABLE_PTX_JIT} apply to the target too. A file that cannot be
     * read is listed in the report, and does not stop the rest.
     *
     * @throws BadInputException if there are no paths, or the target contradicts itself or the environment
     */
    public Report check(List<Path> paths, Target target) {
        GpuSetup setup = target.toSetup(platform, environment);
        Scanner.Selection selection = new Scanner.Selection(
                Optional.of(setup.platform()), file -> CudaFile.of(file).usesCuda());
        Scan scan = scan(paths, new Scanner.Depth(false, file -> Checker.needsWholeScan(file, setup)), selection);
        return new Report(Checker.check(scan, setup));
    }

    /**
     * Says what files hold and need, from their headers alone. A file that cannot be read does not stop the rest.
     *
     * @throws BadInputException if there are no paths
     */
    public Inspection inspect(List<Path> paths) {
        return new Inspection(scan(paths, Scanner.Depth.HEADERS, Scanner.Selection.ALL));
    }

    /** Like {@link #inspect}, but reads whole files, to find GPU code outside the fatbin sections too. */
    public Inspection inspectDeeply(List<Path> paths) {
        return new Inspection(scan(paths, Scanner.Depth.WHOLE, Scanner.Selection.ALL));
    }

    private Scan scan(List<Path> paths, Scanner.Depth depth, Scanner.Selection selection) {
        if (paths.isEmpty()) {
            throw new BadInputException("no file was given");
        }
        return new Scanner(depth, FactCache.of(environment), progress).scan(paths, selection);
    }
}
