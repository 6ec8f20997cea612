package dev.cudafit.predict.loader;

import static java.util.Objects.requireNonNull;

import dev.cudafit.base.FilePath;
import dev.cudafit.catalog.Companions;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.LibraryName;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.machine.Glibc;
import dev.cudafit.model.machine.Identity;
import dev.cudafit.model.machine.LibraryFile;
import dev.cudafit.model.machine.LoaderSetup;
import dev.cudafit.model.machine.Machine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One process, simulated: what is mapped once a file has been loaded, and what is missing. */
public final class Load {
    /** Every interpreter links to these, and extensions rely on that. Before glibc 2.34 the last two held functions of their own. */
    private static final List<String> OF_EVERY_HOST =
            List.of("libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0");

    private static final Pattern USUAL_INTERPRETER = Pattern.compile("/lib(64)?/ld-linux[^/]*");

    private final Machine machine;
    private final Glibc glibc;
    private final List<SearchOrder> orders;
    private final Hosting hosting;
    private final Bundle bundle;
    private final Map<String, Mapped> byName;
    private final List<Mapped> all = new ArrayList<>();
    private final List<Mapped> preloaded = new ArrayList<>();
    private final List<Mapped> loadedFirst = new ArrayList<>();
    private final List<Mapped> forSomeProcessors = new ArrayList<>();
    private final Deque<Mapped> pending = new ArrayDeque<>();
    private Optional<Mapped> main = Optional.empty();
    private Optional<AbsentInterpreter> absentInterpreter = Optional.empty();
    private @Nullable Mapped root;
    private int mappedAtStart;

    /** What starts, or opens, the file. */
    public enum Hosting {
        PROGRAM,
        /** The machine's JVM, whose launcher has an RPATH and which brings libraries of its own. */
        JVM,
        /** That JVM, in which cudafit loads the file and has every symbol bound at once. */
        GUARDED_JVM,
        /** Python, which has every symbol bound at once. */
        PYTHON,
        /** Some program that has only the C library. */
        DLOPEN
    }

    /** The kernel does not start a program without the loader that it names. */
    public record AbsentInterpreter(Located program, FilePath path) {}

    private Load(Searches searches, Glibc glibc, Hosting hosting, Bundle bundle) {
        this.machine = searches.machine();
        this.hosting = hosting;
        this.glibc = glibc;
        this.orders = searches.under(glibc);
        this.bundle = bundle;
        this.byName = machine.platform().isWindows() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();
    }

    public static Load of(Machine machine, Located file, Hosting hosting, Bundle bundle) {
        return of(machine, List.of(), file, hosting, bundle);
    }

    /** {@code earlier} are loaded first, each by its path. */
    public static Load of(Machine machine, List<Located> earlier, Located file, Hosting hosting, Bundle bundle) {
        return of(new Searches(machine), earlier, file, hosting, bundle);
    }

    static Load of(Searches searches, List<Located> earlier, Located file, Hosting hosting, Bundle bundle) {
        Machine machine = searches.machine();
        Load load = new Load(searches, ownGlibc(machine, file).orElseGet(() -> Glibc.of(machine)), hosting, bundle);
        if (hosting == Hosting.PROGRAM) {
            load.root = load.start(Optional.of(file)).orElseThrow();
        } else {
            Optional<FilePath> java = machine.loader().java().filter(any -> hosting != Hosting.DLOPEN);
            load.start(java.flatMap(launcher -> Located.on(machine, launcher)));
            java.flatMap(launcher -> Located.on(machine, LoaderSetup.jvmOf(launcher)))
                    .ifPresent(load::open);
            earlier.forEach(load::open);
            load.root = load.open(file);
        }
        load.openCompanions();
        return load;
    }

    /** {@code earlier} are what the file's package, and the framework that it builds on, load by path before it. */
    public static Load inPython(
            Machine machine, Optional<Located> python, List<Located> earlier, Located file, Bundle bundle) {
        Glibc glibc = python.flatMap(program -> ownGlibc(machine, program)).orElseGet(() -> Glibc.of(machine));
        Load load = new Load(new Searches(machine), glibc, Hosting.PYTHON, bundle);
        load.start(python);
        for (Located library : earlier) {
            load.loadedFirst.add(load.open(library, Step.PACKAGE));
        }
        load.root = load.open(file);
        for (String name : bundle.openedBy(load.root())) {
            load.request(load.root(), List.of(name), name, Request.Manner.OPENED);
            load.drain();
        }
        load.openCompanions();
        return load;
    }

    /** A program from a Nix store or a sysroot names a loader of its own, beside which its C library lies. */
    private static Optional<Glibc> ownGlibc(Machine machine, Located program) {
        return program.file()
                .linkage()
                .interpreter()
                .filter(path -> !USUAL_INTERPRETER.matcher(path).matches())
                .flatMap(path -> machine.library(
                        machine.loader().workingFolder().resolve(path).parent().resolve("libc.so.6")))
                .flatMap(libc -> Glibc.of(machine, libc));
    }

    /** The file that a program with no search paths of its own gets for a name. */
    public static Optional<Located> plainChoice(Machine machine, String name) {
        Load load = new Load(new Searches(machine), Glibc.of(machine), Hosting.DLOPEN, Bundle.NONE);
        load.preload();
        return load.choiceOf(name);
    }

    /** Every file of a name along the search of {@code by}, not only the first. */
    public static Stream<Located> everyCopy(Machine machine, String name, Mapped by) {
        return SearchOrder.possibleOn(machine, Glibc.of(machine))
                .get(0)
                .lookUp(name, Optional.of(by), Optional.empty())
                .copies();
    }

    /** The file that the loaded file would get if it opened a name. */
    public Optional<Located> choiceOf(String name) {
        return Optional.ofNullable(byName.get(name))
                .map(Mapped::located)
                .or(() -> orders.stream()
                        .flatMap(order -> order.lookUp(name, Optional.ofNullable(root), main)
                                .copies())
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

    /** The loader that the process runs under. */
    public Glibc glibc() {
        return glibc;
    }

    /** The libraries that only some processors would find, on a machine whose processor is not known. */
    public List<Mapped> forSomeProcessors() {
        return Collections.unmodifiableList(forSomeProcessors);
    }

    /** That of the file itself, or of the Python or Java that opens it. */
    public Optional<AbsentInterpreter> absentInterpreter() {
        return absentInterpreter.filter(absent -> fitsMachine(absent.program()));
    }

    public Machine machine() {
        return machine;
    }

    /** What a Python package loads by path before the file. */
    public List<Mapped> loadedFirst() {
        return Collections.unmodifiableList(loadedFirst);
    }

    private List<Mapped> roots() {
        return Stream.concat(Stream.of(root()), loadedFirst.stream()).distinct().toList();
    }

    Hosts hosts() {
        return bundle.hosts();
    }

    /** What LD_PRELOAD and ld.so.preload bring in. */
    List<Mapped> preloaded() {
        return Collections.unmodifiableList(preloaded);
    }

    /** What the process holds before it opens anything. */
    public List<Mapped> atStart() {
        return all().subList(0, mappedAtStart);
    }

    /** The file, those {@linkplain #loadedFirst loaded first}, and all that they need or open, breadth first. */
    public List<Mapped> closure() {
        return reached(roots(), request -> true);
    }

    /** The requests that Windows makes only at a first call, which may never come. */
    public List<Request> delayed() {
        List<Mapped> certain = reached(roots(), request -> request.manner() != Request.Manner.DELAYED);
        return closure().stream()
                .flatMap(file -> file.requests.stream())
                .filter(request -> request.manner() == Request.Manner.DELAYED || !certain.contains(request.by()))
                .toList();
    }

    private static List<Mapped> reached(List<Mapped> roots, Predicate<Request> isFollowed) {
        List<Mapped> closure = new ArrayList<>(roots);
        Set<Mapped> seen = new HashSet<>(roots);
        for (int i = 0; i < closure.size(); i++) {
            for (Request request : closure.get(i).requests) {
                Optional<Mapped> found = request.found();
                if (found.isPresent() && isFollowed.test(request) && seen.add(found.get())) {
                    closure.add(found.get());
                }
            }
        }
        return closure;
    }

    /** Every request that did not find a library, of the closure and of preloads, which stop a program just as well. */
    public List<Request> unmet() {
        List<Mapped> roots =
                Stream.concat(roots().stream(), preloaded.stream()).distinct().toList();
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

    /** The usual one comes with the C library, and is taken for granted unless it is known to be absent. */
    private void mapInterpreter(Mapped program, String path) {
        boolean isUsual = USUAL_INTERPRETER.matcher(path).matches();
        FilePath place = machine.loader().workingFolder().resolve(path);
        Optional<Located> file = Located.on(machine, place);
        if (file.isEmpty() && machine.knows(place.parent()) && (!isUsual || machine.isWholeSystem())) {
            absentInterpreter = Optional.of(new AbsentInterpreter(program.located(), place));
        } else if (isUsual) {
            file.filter(this::fitsMachine).ifPresent(loader -> take(path, loader, Step.NAMED, main));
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
        return open(file, Step.NAMED);
    }

    private Mapped open(Located file, Step step) {
        Mapped mapped = map(file, step, Optional.empty(), file.path().parent());
        drain();
        return mapped;
    }

    private void drain() {
        while (!pending.isEmpty()) {
            Mapped file = pending.removeFirst();
            file.linkage().needed().forEach(name -> request(file, List.of(name), name, Request.Manner.LINKED));
            file.linkage().delayed().forEach(name -> request(file, List.of(name), name, Request.Manner.DELAYED));
            // The loader goes on without an auxiliary library that it cannot load.
            for (String name : file.linkage().auxiliaries()) {
                if (search(name, Optional.of(file)) instanceof Request.Found found) {
                    file.requests.add(new Request(file, name, Request.Manner.LINKED, found));
                }
            }
        }
    }

    private void openCompanions() {
        for (int i = 0; i < all.size(); i++) {
            Mapped file = all.get(i);
            Optional<LibraryName> name = file.located()
                    .nvidiaName()
                    .filter(known -> Companions.hasAny(known.library()) && bundle.opensPartsOf(known.library()));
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
        Request.Answer answer = searchEach(spellings, name, by);
        if (answer instanceof Request.Missing || answer instanceof Request.Unrecorded) {
            Optional<Located> beside = machine.platform().isWindows() && manner == Request.Manner.COMPANION
                    ? Located.on(by.located().disk(), by.origin().resolve(name))
                    : Optional.empty();
            Optional<Located> neighbour =
                    beside.or(() -> bundle.neighbour(name)).filter(this::fitsMachine);
            if (neighbour.isPresent()) {
                answer = take(
                        name, neighbour.get(), beside.isPresent() ? Step.OWN_FOLDER : Step.NEIGHBOUR, Optional.of(by));
            } else if (isAssumed(name) || bundle.leavesToMachine(name)) {
                answer = new Request.Assumed();
            } else if (answer instanceof Request.Unrecorded unrecorded && bundle.mustBring(name)) {
                answer = new Request.Missing(unrecorded.folders(), List.of());
            }
        }
        by.requests.add(new Request(by, name, manner, answer));
    }

    /** The first spelling that is found; or else the answer for {@code name}. */
    private Request.Answer searchEach(List<String> spellings, String name, Mapped by) {
        Request.Answer ofName = null;
        for (String spelling : spellings) {
            Request.Answer answer = search(spelling, Optional.of(by));
            if (answer instanceof Request.Found) {
                return answer;
            }
            ofName = spelling.equals(name) ? answer : ofName;
        }
        return ofName != null ? ofName : search(name, Optional.of(by));
    }

    /** A missing libcuda belongs to the driver question. A tree without a C library is not a whole system. */
    private boolean isAssumed(String name) {
        return Libraries.recognise(name)
                        .filter(known -> known.library().role() == Library.Role.DRIVER)
                        .isPresent()
                || SystemNames.HOST_LIBRARY.has(name)
                || machine.isMountedAtStart(name)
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
                by.filter(any -> !orders.get(0).isSystemsOwn(name)).flatMap(file -> bundle.packed(name, file));
        if (packed.isPresent()) {
            return stopsTheSearch(packed.get().file())
                    ? new Request.Broken(packed.get())
                    : take(name, packed.get(), bundle.stepOf(packed.get()), by);
        }
        Lookup plainest = orders.get(0).lookUp(name, by, main);
        if (orders.size() == 1) {
            return search(plainest, name, by);
        }
        Lookup richest = orders.get(1).lookUp(name, by, main);
        boolean plainestFinds = finds(plainest);
        if (plainestFinds == finds(richest)) {
            return search(plainest, name, by);
        }
        Request.Answer answer = search(plainestFinds ? plainest : richest, name, by);
        if (answer instanceof Request.Found found) {
            forSomeProcessors.add(found.library());
        }
        return answer;
    }

    private boolean finds(Lookup lookup) {
        for (Lookup.Probe probe : lookup.worthTrying()) {
            for (Located file : probe.files()) {
                if (fitsMachine(file)) {
                    return true;
                }
            }
        }
        return false;
    }

    private Request.Answer search(Lookup lookup, String name, Optional<Mapped> by) {
        for (Lookup.Probe probe : lookup.worthTrying()) {
            for (Located file : probe.files()) {
                if (stopsTheSearch(file.file())) {
                    return new Request.Broken(file);
                }
                if (fitsMachine(file)) {
                    boolean isPreload = probe.step() == Step.NAMED
                            && machine.loader().preloads(machine.environment()).contains(name);
                    return take(name, file, isPreload ? Step.PRELOAD : probe.step(), by);
                }
            }
        }
        return lookup.missed();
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
