package dev.cudafit.loader;

import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;

import dev.cudafit.catalog.Companions;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.LibraryName;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.machine.Identity;
import dev.cudafit.machine.LibraryFile;
import dev.cudafit.machine.LoaderSetup;
import dev.cudafit.machine.Machine;
import dev.cudafit.model.FilePath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One process, simulated: what is mapped once a file has been loaded, and what is missing. */
public final class Load {
    /** Every interpreter links to these, and extensions rely on that. Before glibc 2.34 the last two held functions of their own. */
    private static final List<String> OF_EVERY_HOST =
            List.of("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0");

    private final Machine machine;
    private final SearchOrder order;
    private final Hosting hosting;
    private final Bundle bundle;
    private final Map<String, Mapped> byName;
    private final List<Mapped> all = new ArrayList<>();
    private final List<Mapped> preloaded = new ArrayList<>();
    private final Deque<Mapped> pending = new ArrayDeque<>();
    private Optional<Mapped> main = Optional.empty();
    private @Nullable Mapped root;
    private int mappedAtStart;

    /** What starts, or opens, the file. */
    public enum Hosting {
        PROGRAM,
        /** The machine's JVM, whose launcher has an RPATH and which brings libraries of its own. */
        JVM,
        /** Some program that has only the C library. */
        DLOPEN
    }

    private Load(Machine machine, Hosting hosting, Bundle bundle) {
        this.machine = machine;
        this.hosting = hosting;
        this.order = new SearchOrder(machine);
        this.bundle = bundle;
        this.byName = machine.platform().isWindows() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();
    }

    public static Load of(Machine machine, Located file, Hosting hosting, Bundle bundle) {
        return of(machine, List.of(), file, hosting, bundle);
    }

    /** {@code earlier} are loaded first, each by its path. */
    public static Load of(Machine machine, List<Located> earlier, Located file, Hosting hosting, Bundle bundle) {
        Load load = new Load(machine, hosting, bundle);
        if (hosting == Hosting.PROGRAM) {
            load.root = load.start(Optional.of(file)).orElseThrow();
        } else {
            Optional<FilePath> java = machine.loader().java().filter(any -> hosting == Hosting.JVM);
            load.start(java.flatMap(launcher -> Located.on(machine, launcher)));
            java.flatMap(launcher -> Located.on(machine, LoaderSetup.jvmOf(launcher)))
                    .ifPresent(load::open);
            earlier.forEach(load::open);
            load.root = load.open(file);
        }
        load.openCompanions();
        return load;
    }

    /** The file that a program with no search paths of its own gets for a name. */
    public static Optional<Located> plainChoice(Machine machine, String name) {
        Load load = new Load(machine, Hosting.DLOPEN, Bundle.NONE);
        load.preload();
        return load.choiceOf(name);
    }

    /** Every file of a name along the search of {@code by}, not only the first. */
    public static Stream<Located> everyCopy(Machine machine, String name, Mapped by) {
        return new SearchOrder(machine)
                .probes(name, Optional.of(by), Optional.empty()).stream()
                        .flatMap(probe -> Located.on(probe.disk(), probe.path()).stream());
    }

    /** The file that the loaded file would get if it opened a name. */
    public Optional<Located> choiceOf(String name) {
        return Optional.ofNullable(byName.get(name))
                .map(Mapped::located)
                .or(() -> order.probes(name, Optional.ofNullable(root), main).stream()
                        .flatMap(probe -> Located.on(probe.disk(), probe.path()).stream())
                        .filter(this::fitsMachine)
                        .findFirst());
    }

    public Mapped root() {
        return requireNonNull(root);
    }

    /** Everything in the process, in the order of loading. */
    public List<Mapped> all() {
        return Collections.unmodifiableList(all);
    }

    public Hosting hosting() {
        return hosting;
    }

    /** What the process holds before it opens anything. */
    public List<Mapped> atStart() {
        return all().subList(0, mappedAtStart);
    }

    /** The file and all that it needs or opens, breadth first. */
    public List<Mapped> closure() {
        return reached(List.of(root()), request -> true);
    }

    /** The requests that Windows makes only at a first call, which may never come. */
    public List<Request> delayed() {
        List<Mapped> certain = reached(List.of(root()), request -> request.manner() != Request.Manner.DELAYED);
        return closure().stream()
                .flatMap(file -> file.requests.stream())
                .filter(request -> request.manner() == Request.Manner.DELAYED || !certain.contains(request.by()))
                .toList();
    }

    private static List<Mapped> reached(List<Mapped> roots, Predicate<Request> isFollowed) {
        List<Mapped> closure = new ArrayList<>(roots);
        for (int i = 0; i < closure.size(); i++) {
            closure.get(i).requests.stream()
                    .filter(isFollowed)
                    .flatMap(request -> request.found().stream())
                    .filter(not(closure::contains))
                    .forEach(closure::add);
        }
        return closure;
    }

    /** Every request that did not find a library, of the closure and of preloads, which stop a program just as well. */
    public List<Request> unmet() {
        List<Mapped> roots =
                Stream.concat(Stream.of(root()), preloaded.stream()).distinct().toList();
        return reached(roots, request -> true).stream()
                .flatMap(file -> file.requests.stream())
                .filter(request -> request.found().isEmpty())
                .toList();
    }

    /** A program's $ORIGIN is its real folder; a library's is the one that it was found in. */
    private Optional<Mapped> start(Optional<Located> program) {
        main = program.map(file ->
                map(file, Step.NAMED, Optional.empty(), file.file().realPath().parent()));
        main.ifPresent(file -> file.linkage().interpreter().ifPresent(path -> mapInterpreter(file, path)));
        preload();
        if (main.isEmpty() && !machine.platform().isWindows()) {
            OF_EVERY_HOST.forEach(name -> search(name, Optional.empty()));
        }
        drain();
        mappedAtStart = all.size();
        return main;
    }

    /** The usual one comes with the C library, and is taken for granted. One from a Nix store or a sysroot may well be absent. */
    private void mapInterpreter(Mapped program, String path) {
        if (path.matches("/lib(64)?/ld-linux[^/]*")) {
            Located.on(machine, FilePath.parse(path))
                    .filter(this::fitsMachine)
                    .ifPresent(file -> take(path, file, Step.NAMED, main));
        } else {
            request(program, List.of(path), path, Request.Manner.LINKED);
        }
    }

    /** A preload that is not found is only a warning. */
    private void preload() {
        for (String name : machine.loader().preloads(machine.environment())) {
            if (search(name, main) instanceof Request.Found found) {
                preloaded.add(found.library());
            }
        }
    }

    private Mapped open(Located file) {
        Mapped mapped = map(file, Step.NAMED, Optional.empty(), file.path().parent());
        drain();
        return mapped;
    }

    private void drain() {
        while (!pending.isEmpty()) {
            Mapped file = pending.removeFirst();
            file.linkage().needed().forEach(name -> request(file, List.of(name), name, Request.Manner.LINKED));
            file.linkage().delayed().forEach(name -> request(file, List.of(name), name, Request.Manner.DELAYED));
        }
    }

    private void openCompanions() {
        for (int i = 0; i < all.size(); i++) {
            Mapped file = all.get(i);
            Optional<LibraryName> name =
                    file.located().nvidiaName().filter(known -> Companions.hasAny(known.library()));
            if (name.isPresent()) {
                Identity identity = file.located().identity();
                for (Companions.Companion companion :
                        Companions.of(name.get(), identity.ownVersion(), identity.cuda(), machine.platform())) {
                    if (!companion.fileNames().isEmpty()) {
                        request(file, companion.fileNames(), companion.usualName(), Request.Manner.COMPANION);
                        drain();
                    }
                }
            }
        }
    }

    private void request(Mapped by, List<String> spellings, String name, Request.Manner manner) {
        Request.Answer answer = spellings.stream()
                .map(spelling -> search(spelling, Optional.of(by)))
                .filter(Request.Found.class::isInstance)
                .findFirst()
                .orElseGet(() -> search(name, Optional.of(by)));
        if (answer instanceof Request.Missing || answer instanceof Request.Unrecorded) {
            Optional<Located> beside = Located.on(
                            by.located().disk(), by.origin().resolve(name))
                    .filter(any -> machine.platform().isWindows() && manner == Request.Manner.COMPANION);
            Optional<Located> neighbour =
                    beside.or(() -> bundle.neighbour(name)).filter(this::fitsMachine);
            if (neighbour.isPresent()) {
                answer = take(
                        name, neighbour.get(), beside.isPresent() ? Step.OWN_FOLDER : Step.NEIGHBOUR, Optional.of(by));
            } else if (isAssumed(name)) {
                answer = new Request.Assumed();
            }
        }
        by.requests.add(new Request(by, name, manner, answer));
    }

    /** A missing libcuda belongs to the driver question. A tree without a C library is not a whole system. */
    private boolean isAssumed(String name) {
        return Libraries.recognise(name)
                        .filter(known -> known.library().role() == Library.Role.DRIVER)
                        .isPresent()
                || SystemNames.HOST_LIBRARY.has(name)
                || (machine.loader().libc() == LoaderSetup.Libc.ABSENT
                        && (SystemNames.BASE_LIBRARY.has(name) || SystemNames.WINDOWS_LIBRARY.has(name)));
    }

    private Request.Answer search(String name, Optional<Mapped> by) {
        Mapped loaded = byName.get(name);
        if (loaded != null) {
            return new Request.Found(loaded);
        }
        if (machine.platform().isWindows() && SystemNames.API_SET.has(name)) {
            return new Request.Assumed();
        }
        Optional<Located> packed =
                by.filter(any -> !order.isSystemsOwn(name)).flatMap(file -> bundle.packed(name, file.located()));
        if (packed.isPresent()) {
            return take(name, packed.get(), Step.BUNDLE, by);
        }
        List<SearchOrder.Probe> probes = order.probes(name, by, main);
        List<Located> passedOver = new ArrayList<>();
        for (SearchOrder.Probe probe : probes) {
            Optional<Located> file = Located.on(probe.disk(), probe.path());
            if (file.isPresent() && stopsTheSearch(file.get().file())) {
                return new Request.Broken(file.get());
            }
            if (file.isPresent() && fitsMachine(file.get())) {
                return take(
                        name,
                        file.get(),
                        probe.step() == Step.NAMED
                                        && machine.loader()
                                                .preloads(machine.environment())
                                                .contains(name)
                                ? Step.PRELOAD
                                : probe.step(),
                        by);
            }
            file.ifPresent(passedOver::add);
        }
        List<FilePath> unrecorded = probes.stream()
                .filter(probe -> !probe.disk().knows(probe.path().parent()))
                .map(probe -> probe.path().parent())
                .distinct()
                .toList();
        return unrecorded.isEmpty()
                ? new Request.Missing(
                        probes.stream()
                                .map(probe -> probe.path().parent().tidied())
                                .distinct()
                                .toList(),
                        passedOver)
                : new Request.Unrecorded(unrecorded);
    }

    /** The loader passes over a file for another processor before it looks for faults. */
    private boolean stopsTheSearch(LibraryFile file) {
        return file.fault().isPresent()
                && file.platform()
                        .map(own -> own.cpu() == machine.platform().cpu())
                        .orElse(true);
    }

    private boolean fitsMachine(Located file) {
        return file.file().platform().equals(Optional.of(machine.platform()));
    }

    private Request.Answer take(String name, Located file, Step step, Optional<Mapped> by) {
        Mapped mapped = map(file, step, by, file.path().parent());
        byName.putIfAbsent(name, mapped);
        return new Request.Found(mapped);
    }

    private Mapped map(Located file, Step step, Optional<Mapped> by, FilePath origin) {
        for (Mapped known : all) {
            if (known.located().disk().equals(file.disk())
                    && known.located().file().realPath().equals(file.file().realPath())) {
                return known;
            }
        }
        Mapped mapped = new Mapped(file, step, by, origin);
        all.add(mapped);
        // Windows' own DLLs forward calls to each other in ways that their tables do not show.
        if (!machine.platform().isWindows()
                || step != Step.DEFAULT_FOLDER
                || file.nvidiaName()
                        .filter(name -> name.library().role() != Library.Role.DRIVER)
                        .isPresent()) {
            pending.add(mapped);
        }
        (machine.platform().isWindows()
                        ? Optional.of(file.path().name())
                        : file.file().linkage().soname())
                .ifPresent(name -> byName.putIfAbsent(name, mapped));
        return mapped;
    }
}
