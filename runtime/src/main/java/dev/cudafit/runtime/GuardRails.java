package dev.cudafit.runtime;

import dev.cudafit.CudaFit;
import dev.cudafit.Scope;
import dev.cudafit.catalog.ComponentId;
import dev.cudafit.catalog.Components;
import dev.cudafit.finding.Findings;
import dev.cudafit.model.CudaRange;
import dev.cudafit.model.Once;
import dev.cudafit.model.Platform;
import dev.cudafit.report.SetDocument;
import dev.cudafit.resolve.Internals;
import dev.cudafit.resolve.ProgramNeeds;
import dev.cudafit.resolve.Resolution;
import dev.cudafit.resolve.Resolver;
import dev.cudafit.result.Artifact;
import dev.cudafit.result.BadInputException;
import dev.cudafit.result.ComponentKind;
import dev.cudafit.result.ComponentNotFoundException;
import dev.cudafit.result.CudaComponent;
import dev.cudafit.result.CudaFitException;
import dev.cudafit.rules.Demands;
import dev.cudafit.rules.SetRule;
import dev.cudafit.runtime.spi.NativeLoader;
import dev.cudafit.scan.Programs;
import dev.cudafit.search.Copy;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds and loads CUDA components so that they belong together.
 *
 * <pre>{@code
 * GuardRails rails = GuardRails.processWide();
 * Path include = rails.headers("cudart").path();
 * LoadedLibrary nvrtc = rails.load("nvrtc");   // one that suits those headers and the driver
 * }</pre>
 *
 * <p>An instance remembers every component that it has handed out. It checks each new one against those, and against what
 * the process has mapped, <em>before</em> loading, since loading cannot be undone. After a refusal nothing new is mapped,
 * and the instance is still usable. It is safe to use from many threads and class loaders. Warnings go to the
 * {@link System.Logger} named {@code dev.cudafit}, once each.
 *
 * <p>Every method that takes a name throws {@link BadInputException} for an unknown name,
 * {@link ComponentNotFoundException} if there is no copy, and {@link IncompatibleCudaException} or
 * {@link UnknownCompatibilityException} as the {@link Mode} says.
 */
public final class GuardRails {
    /** String literals are one object in the whole JVM, so copies of this class in other class loaders share it. */
    private static final Object PROCESS_LOCK = "cudafit: loading CUDA";

    private static final Supplier<GuardRails> PROCESS_WIDE =
            Once.of(() -> create(CudaFit.host().scope(), Mode.configured()));

    private final Resolver base;
    private final Enforcer enforcer;
    private final Map<String, LoadedLibrary> loaded = new ConcurrentHashMap<>();
    private final Set<Copy> handedOut = new LinkedHashSet<>();
    private Demands demands;

    private GuardRails(Resolver base, Mode mode) {
        this.base = base;
        this.enforcer = new Enforcer(mode);
        this.demands = base.demands();
    }

    /** Returns the instance that is shared by default. It searches this machine, in the {@linkplain Mode#configured configured mode}. */
    public static GuardRails processWide() {
        return PROCESS_WIDE.get();
    }

    /** Returns an instance of its own, which takes components from {@code scope}. What the process has mapped still counts. */
    public static GuardRails create(Scope scope, Mode mode) {
        return new GuardRails(Internals.resolverOf(scope), mode);
    }

    /** Returns what this instance does about findings. */
    public Mode mode() {
        return enforcer.mode();
    }

    /** Declares that {@code producer} writes {@code artifact} and {@code consumer} reads it; the driver is "cuda". Returns this. */
    public GuardRails declarePipeline(String producer, String consumer, Artifact artifact) {
        return demand(known -> known.with(new Demands.Pipeline(
                Components.named(producer, Optional.empty()), Components.named(consumer, Optional.empty()), artifact)));
    }

    /** Declares that kernels include a toolkit header, such as {@code cuda_fp8.h}, so that its known breaks count. Returns this. */
    public GuardRails declareInclude(String header) {
        return demand(known -> known.including(header));
    }

    /** Declares that every component must be of these toolkits; see {@link Scope#withCuda}. Returns this. */
    public GuardRails requireCuda(String range) {
        return demand(known -> known.within(CudaRange.of(range)));
    }

    /**
     * Loads a library, after its dependencies and companions. A repeated call is a look-up. On Java 22 or newer with
     * {@code cudafit-driver} every symbol is bound at once; otherwise they are compared first, and the JVM loads it.
     *
     * @throws CudaFitException with the loader's own message, if that refuses it after all
     */
    public LoadedLibrary load(String name) {
        LoadedLibrary known = loaded.get(name);
        return known != null ? known : loadWith(name, Loaders.best());
    }

    /** Like {@link #load(String)}, through {@code function}: {@code path -> System.load(path.toString())} makes the caller's class loader the owner. */
    public LoadedLibrary load(String name, Consumer<Path> function) {
        LoadedLibrary known = loaded.get(name);
        return known != null ? known : loadWith(name, Loaders.of(function));
    }

    /**
     * Loads the CUDA libraries that the natives in some jars, folders or files link to, but not those natives themselves.
     * The needs of a native that a program may never use are met where possible. Files that cannot be read are passed over.
     */
    public List<LoadedLibrary> loadFor(List<Path> files) {
        Platform platform = base.finder().machine().platform();
        return loadFor(
                ProgramNeeds.of(Programs.scan(files, platform, base.subject().environment()), platform));
    }

    /** Finds a library without loading it. */
    public CudaComponent library(String name) {
        return find(ComponentKind.LIB, name);
    }

    /** Finds a folder of headers. */
    public CudaComponent headers(String name) {
        return find(ComponentKind.HEADERS, name);
    }

    /** Finds a static library. */
    public CudaComponent staticLibrary(String name) {
        return find(ComponentKind.STATIC, name);
    }

    /** Finds a bitcode library. */
    public CudaComponent bitcode(String name) {
        return find(ComponentKind.BITCODE, name);
    }

    /** Finds a program. */
    public CudaComponent binary(String name) {
        return find(ComponentKind.BINARY, name);
    }

    private List<LoadedLibrary> loadFor(ProgramNeeds needs) {
        synchronized (PROCESS_LOCK) {
            return needs.isEmpty() ? List.of() : open(admit(needs).copies(), Loaders.best());
        }
    }

    private LoadedLibrary loadWith(String name, NativeLoader loader) {
        ComponentId id = Components.named(name, Optional.of(ComponentKind.LIB));
        synchronized (PROCESS_LOCK) {
            LoadedLibrary library = loaded.get(id.name());
            if (library == null) {
                library = open(admit(id).copies(), loader).stream()
                        .filter(one -> one.component().name().equals(id.name()))
                        .findFirst()
                        .orElseThrow();
                loaded.put(id.name(), library);
            }
            loaded.put(name, library);
            return library;
        }
    }

    private List<LoadedLibrary> open(List<Copy> set, NativeLoader loader) {
        Map<Copy, Optional<Object>> handles =
                new PlanLoader(base.finder().machine(), loader).load(set, mode() != Mode.OFF);
        handedOut.addAll(set);
        return handles.entrySet().stream()
                .map(one -> new LoadedLibrary(one.getKey(), one.getValue()))
                .toList();
    }

    private CudaComponent find(ComponentKind kind, String name) {
        ComponentId id = Components.named(name, Optional.of(kind));
        synchronized (PROCESS_LOCK) {
            Resolution resolution = admit(id);
            handedOut.addAll(resolution.copies());
            return resolution.get(id).orElseThrow();
        }
    }

    private Resolution admit(ComponentId id) {
        Resolution resolution = choose(ProgramNeeds.ofNames(List.of(id)));
        if (resolution.copies().isEmpty()) {
            throw new ComponentNotFoundException(
                    SetDocument.textOf(resolution.findings()),
                    resolution.findings().all());
        }
        enforcer.enforce(resolution.findings());
        return resolution;
    }

    private Resolution admit(ProgramNeeds needs) {
        Resolution resolution = choose(needs);
        enforcer.enforce(resolution.findings());
        return resolution;
    }

    private Resolution choose(ProgramNeeds needs) {
        Resolver resolver = new Resolver(base.subject(), base.finder(), demands, inUse());
        List<Copy> unchecked = mode() == Mode.OFF ? resolver.firstMatches(needs.required()) : List.of();
        return unchecked.isEmpty() ? needs.resolve(resolver) : new Resolution(unchecked, Findings.NONE);
    }

    /** A file that is mapped stands for its SONAME, whatever was handed out before. */
    private List<Copy> inUse() {
        List<Copy> mapped = MappedFiles.components(base.finder().machine());
        return Stream.concat(
                        mapped.stream(),
                        handedOut.stream()
                                .filter(copy -> mapped.stream()
                                        .noneMatch(other -> other.id().equals(copy.id())
                                                && other.soname().equals(copy.soname()))))
                .toList();
    }

    /** A declaration holds for what was handed out before it, too; if that is refused, the declaration is dropped. */
    private GuardRails demand(UnaryOperator<Demands> change) {
        synchronized (PROCESS_LOCK) {
            Demands changed = change.apply(demands);
            if (!handedOut.isEmpty()) {
                enforcer.enforce(new SetRule(base.subject().setupIfDriven(), changed).judge(List.copyOf(handedOut)));
            }
            demands = changed;
            return this;
        }
    }
}
