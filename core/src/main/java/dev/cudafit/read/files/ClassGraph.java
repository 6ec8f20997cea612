package dev.cudafit.read.files;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.Once;
import dev.cudafit.catalog.BoundNative;
import dev.cudafit.catalog.JvmLoader;
import dev.cudafit.model.code.ClassUses;
import dev.cudafit.model.code.Mention;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.code.StrayJar;
import dev.cudafit.read.files.ClassParser.Parsed;
import dev.cudafit.read.files.ClassParser.Reference;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Follows an application's classes to the bindings, and those to their natives. All of the application's code counts as run.
 * Of the bindings', only the static methods that are called do, and the instance methods of the classes that are used.
 */
final class ClassGraph {
    private static final Supplier<Optional<ClassParser>> PARSER =
            Once.of(() -> ServiceLoader.load(ClassParser.class, ClassParser.class.getClassLoader())
                    .findFirst());

    /** A class that lies in a folder, or among those of a Spring Boot jar or a war, was compiled for this application. */
    private static final Pattern COMPILED_HERE = Pattern.compile("(?s)(?!.*!/).*|[^!]*!/(BOOT|WEB)-INF/classes/.*");

    /** The samples of JCuda, DL4J and DJL lie inside the packages of their libraries. */
    private static final Pattern SAMPLE = Pattern.compile(".*/(samples|examples)/.*");

    private final Map<String, Optional<JvmLoader>> loaders = new HashMap<>();
    private final Map<String, Parsed> bindings = new HashMap<>();
    private final Map<String, StrayJar> strayBindings = new HashMap<>();
    private final List<User> users = new ArrayList<>();
    private final Set<User> own = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<String> inputsWithBindings = new HashSet<>();
    private final Set<String> absentPackages = new HashSet<>();

    private final Set<String> literalsLoaded = new HashSet<>();

    /** The loaders that the application has load some class which its code does not show. Any literal may be that one. */
    private final Set<JvmLoader> givenAnyClass = new HashSet<>();

    private final Set<Reference> reached = new HashSet<>();
    private final Map<BoundNative, ClassUses.Used> natives = new LinkedHashMap<>();
    private final Set<String> reachingInputs = new LinkedHashSet<>();

    /** A class of the application that names one of the bindings. */
    private record User(Harvest harvest, String path, Parsed parsed) {}

    private ClassGraph() {}

    /** The classes are read only if something shows that they may decide: a native of a known loader, or a reference to bindings. */
    static ClassUses of(List<Harvest> harvests) {
        if (harvests.stream().noneMatch(harvest -> harvest.others.mayHaveApplication())
                || harvests.stream().noneMatch(ClassGraph::mayDecide)
                || PARSER.get().isEmpty()) {
            return ClassUses.UNKNOWN;
        }
        ClassGraph graph = new ClassGraph();
        harvests.forEach(harvest -> graph.read(harvest, PARSER.get().orElseThrow()));
        Optional<Harvest> first = harvests.stream()
                .filter(harvest -> !graph.inputsWithBindings.contains(harvest.input)
                        || graph.users.stream().anyMatch(user -> user.harvest().equals(harvest)))
                .findFirst();
        graph.users.stream().filter(user -> isOwn(user, first.orElseThrow())).forEach(graph.own::add);
        // A native is put down to its first user, so the application's own classes go first.
        graph.users.stream()
                .sorted(comparing(user -> !graph.own.contains(user)))
                .forEach(graph::follow);
        return new ClassUses(
                List.copyOf(graph.reachingInputs),
                List.copyOf(graph.natives.values()),
                graph.reached.stream().map(Reference::member).collect(toSet()));
    }

    /** By the name of an entry in a jar. A longer path is never taken for one, since a class in a folder may be a program. */
    static boolean isOfBindings(String name) {
        return JvmLoader.ofClass(name).isPresent() && !SAMPLE.matcher(name).matches();
    }

    /** Of several jars, the first that holds more than bindings is taken for the application's own, and the rest for its libraries. */
    private static boolean isOwn(User user, Harvest first) {
        return COMPILED_HERE.matcher(user.path()).matches()
                || (user.harvest().input.equals(first.input)
                        && user.path().indexOf("!/") == user.path().lastIndexOf("!/"));
    }

    private static boolean mayDecide(Harvest harvest) {
        return harvest.others.mentions().stream().anyMatch(mention -> mention.kind() == Mention.Kind.CLASS)
                || harvest.files.stream().anyMatch(file -> file.loader().isPresent());
    }

    private void read(Harvest harvest, ClassParser parser) {
        for (Path file : harvest.filesWithClasses()) {
            try {
                ClassFiles.first(file, (bytes, path) -> {
                    try {
                        parser.parse(bytes, name -> loaderOf(name).isPresent())
                                .ifPresent(parsed -> add(harvest, path, parsed));
                    } catch (IOException e) {
                        harvest.skip(path, Skipped.Kind.CLASS, String.valueOf(e.getMessage()));
                    }
                    return Optional.empty();
                });
            } catch (IOException e) {
                harvest.failPacked(file.toString(), e);
            }
        }
    }

    private Optional<JvmLoader> loaderOf(String className) {
        return loaders.computeIfAbsent(className.substring(0, className.lastIndexOf('/') + 1), JvmLoader::ofClass);
    }

    /** As on a class path, the first copy of a class counts. */
    private void add(Harvest harvest, String path, Parsed parsed) {
        boolean isProgram = SAMPLE.matcher(parsed.name()).matches()
                || (parsed.parts().containsKey("main")
                        && COMPILED_HERE.matcher(path).matches());
        Optional<StrayJar> stray = harvest.metadata.facts().strayAround(path);
        if (loaderOf(parsed.name()).isPresent()) {
            addBinding(parsed, stray);
        }
        if (loaderOf(parsed.name()).isPresent() && !isProgram) {
            inputsWithBindings.add(harvest.input);
        } else if (stray.filter(jar -> jar.loading() == StrayJar.Loading.NEVER).isEmpty()) {
            users.add(new User(harvest, path, parsed));
            parsed.handovers().forEach(this::addHandover);
        }
    }

    private void addHandover(ClassParser.Handover call) {
        JvmLoader loader = loaderOf(call.method().owner()).orElseThrow();
        if (loader.loadsByClass(call.method().owner(), call.method().member())) {
            call.literal().ifPresentOrElse(literalsLoaded::add, () -> givenAnyClass.add(loader));
        }
    }

    /** A copy in a stray jar gives way to any other. */
    private void addBinding(Parsed parsed, Optional<StrayJar> stray) {
        if (bindings.putIfAbsent(parsed.name(), parsed) == null) {
            stray.ifPresent(jar -> strayBindings.put(parsed.name(), jar));
        } else if (stray.isEmpty() && strayBindings.remove(parsed.name()) != null) {
            bindings.put(parsed.name(), parsed);
        }
    }

    private void follow(User user) {
        Queue<Reference> pending = new ArrayDeque<>();
        user.parsed().parts().values().forEach(references -> enqueue(references, user.parsed(), user, pending));
        Set<Reference> direct = Set.copyOf(pending);
        // Without the bindings' own classes, nothing shows which natives they load.
        if (pending.stream()
                .anyMatch(reference -> bindings.containsKey(reference.owner())
                        && !loaderOf(reference.owner()).orElseThrow().isPlumbing(reference.owner()))) {
            reachingInputs.add(user.harvest().input);
        }
        for (Reference next = pending.poll(); next != null; next = pending.poll()) {
            if (!reached.add(next)) {
                continue;
            }
            use(next.owner(), next.owner(), user);
            Parsed target = bindings.get(next.owner());
            if (target == null) {
                if (own.contains(user)) {
                    noteAbsent(next.owner(), direct.contains(next), user);
                }
                continue;
            }
            StrayJar stray = strayBindings.get(next.owner());
            if (stray != null) {
                user.harvest().skipped.add(stray.asSkipped());
            }
            pending.add(new Reference(next.owner(), ClassParser.INITIALISER));
            Set<Reference> part = target.parts().get(next.member());
            if (part != null) {
                enqueue(part, target, user, pending);
            } else if (!next.member().startsWith("<")) {
                // It is a method of the instance, or an inherited one.
                pending.add(new Reference(next.owner(), ClassParser.INSTANCE));
                String member = next.member();
                target.superclass()
                        .filter(bindings::containsKey)
                        .ifPresent(name -> pending.add(new Reference(name, member)));
            }
        }
    }

    /** Bindings may refer to their optional parts, so only what the application names counts, and their loader. With no bindings at all, the lack of natives says enough. */
    private void noteAbsent(String name, boolean isDirect, User user) {
        JvmLoader loader = loaderOf(name).orElseThrow();
        boolean isNeeded =
                loader.isPlumbing(name) ? bindings.keySet().stream().noneMatch(loader::isPlumbing) : isDirect;
        if (isNeeded && !inputsWithBindings.isEmpty() && absentPackages.add(name.substring(0, name.lastIndexOf('/')))) {
            user.harvest()
                    .skip(
                            name.replace('/', '.'),
                            Skipped.Kind.BINDINGS,
                            NativeFile.lastName(user.path())
                                    + " needs this class, and no jar or folder that was named has it");
        }
    }

    /** A library that offers a method does not use it by calling it from its own overloads. */
    private void enqueue(Set<Reference> references, Parsed caller, User user, Queue<Reference> pending) {
        for (Reference reference : references) {
            if (reference.member().equals(ClassParser.LITERAL)) {
                if (isLoadedByLiteral(reference.owner(), caller, user)) {
                    pending.add(new Reference(reference.owner(), ClassParser.INITIALISER));
                }
                continue;
            }
            if (!loaderOf(reference.owner()).equals(loaderOf(caller.name()))) {
                use(reference.owner() + "." + reference.member(), reference.owner(), user);
            }
            pending.add(reference);
        }
    }

    /** Bindings pass their classes to their loader by many ways, so each of their literals counts. */
    private boolean isLoadedByLiteral(String name, Parsed caller, User user) {
        JvmLoader loader = loaderOf(name).orElseThrow();
        return loader.loadsByClass()
                && (!caller.name().equals(user.parsed().name())
                        || literalsLoaded.contains(name)
                        || givenAnyClass.contains(loader));
    }

    private void use(String reference, String owner, User user) {
        for (BoundNative bound : BoundNative.of(reference)) {
            natives.putIfAbsent(
                    bound, new ClassUses.Used(bound, user.path(), own.contains(user), bindings.containsKey(owner)));
        }
    }
}
