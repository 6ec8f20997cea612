package dev.cudafit.locks;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.PipRange;
import dev.cudafit.base.Platform;
import dev.cudafit.base.Version;
import dev.cudafit.base.json.JsonValue;
import dev.cudafit.catalog.Ecosystem;
import dev.cudafit.model.lock.Lock;
import dev.cudafit.model.lock.LockedPackage;
import dev.cudafit.model.python.Marker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads uv.lock. What is installed follows from the project's own entries, along the dependencies whose markers hold. */
final class UvLock implements Lock {
    /** uv writes an extra or group of the project as "extra-7-project-name", where the number is the length of the project's name. */
    private static final Pattern OPTION = Pattern.compile("(?:extra|group)-(\\d{1,3})-([\\w.-]+)");

    private final String path;
    private final PipRange pythons;
    private final List<Marker> supported;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, List<Node>> byName = new HashMap<>();
    private final Map<String, Marker> markers = new HashMap<>();

    /** Nodes are told apart by identity. */
    private static final class Node {
        private final TomlFile.Entry entry;
        private final LockedPackage locked;

        Node(TomlFile.Entry entry, LockedPackage locked) {
            this.entry = entry;
            this.locked = locked;
        }

        boolean isProject() {
            return entry.table().get("source").has("editable")
                    || entry.table().get("source").has("virtual");
        }
    }

    private record Visit(Node node, String extra) {}

    static Lock read(TextFile file) {
        return new UvLock(TomlFile.of(file));
    }

    private UvLock(TomlFile toml) {
        path = toml.file().path().toString();
        pythons = toml.file().pythons(toml.top().get("requires-python").text());
        supported = toml.top().get("supported-markers").texts().stream()
                .flatMap(text -> Marker.tryParse(text).stream())
                .toList();
        for (TomlFile.Entry entry : toml.packages("package")) {
            JsonValue source = entry.table().get("source");
            String origin = source.has("registry") || !source.isPresent()
                    ? Urls.pathOf(source.get("registry").text())
                    : Urls.originOf(TomlFile.placeOf(source));
            Node node = new Node(
                    entry,
                    new LockedPackage(
                            Ecosystem.PYPI,
                            entry.name(),
                            List.of(),
                            entry.range(),
                            List.of(origin),
                            Set.of(),
                            entry.table().get("dependencies").items().stream()
                                    .map(one -> one.get("name").text())
                                    .toList(),
                            entry.at()));
            nodes.add(node);
            byName.computeIfAbsent(node.locked.name(), any -> new ArrayList<>()).add(node);
        }
    }

    @Override
    public String path() {
        return path;
    }

    @Override
    public Tool tool() {
        return Tool.UV;
    }

    @Override
    public PipRange pythons() {
        return pythons;
    }

    @Override
    public Optional<List<LockedPackage>> on(Platform platform, Version python) {
        Conditions conditions = new Conditions(platform, python);
        if (!supported.isEmpty() && supported.stream().noneMatch(marker -> conditions.holds(marker, ""))) {
            return Optional.empty();
        }
        List<Node> roots =
                roots().stream().filter(node -> isResolvedFor(node, conditions)).toList();
        Set<Node> always = reached(roots, "", conditions);
        Map<Node, Set<String>> optional = new HashMap<>();
        roots.stream()
                .filter(Node::isProject)
                .flatMap(node -> Stream.of("optional-dependencies", "dev-dependencies")
                        .flatMap(key -> node.entry.table().get(key).keys().stream()))
                .distinct()
                .forEach(option -> reached(roots, option, conditions).stream()
                        .filter(not(always::contains))
                        .forEach(node -> optional.computeIfAbsent(node, any -> new TreeSet<>())
                                .add(option)));
        // What an option brings in the place of the plain build is an alternative to it.
        Set<String> replaced =
                optional.keySet().stream().map(node -> node.locked.name()).collect(toSet());
        return Optional.of(nodes.stream()
                .filter(node -> !node.isProject() && (always.contains(node) || optional.containsKey(node)))
                .map(node -> node.locked.with(optional.getOrDefault(
                        node, replaced.contains(node.locked.name()) ? Set.of("default") : Set.of())))
                .toList());
    }

    /** The projects, and whatever nothing depends on, as in the lock of a script. */
    private List<Node> roots() {
        Set<String> needed = new HashSet<>();
        for (Node node : nodes) {
            needed.addAll(node.locked.requires());
            Stream.of("optional-dependencies", "dev-dependencies")
                    .map(node.entry.table()::get)
                    .flatMap(options -> options.keys().stream().flatMap(option -> options.get(option).items().stream()))
                    .forEach(one -> needed.add(one.get("name").text()));
        }
        return nodes.stream()
                .filter(node -> node.isProject() || !needed.contains(node.locked.name()))
                .toList();
    }

    private boolean isResolvedFor(Node node, Conditions conditions) {
        List<String> forks = node.entry.table().get("resolution-markers").texts();
        return forks.isEmpty()
                || forks.stream()
                        .anyMatch(text ->
                                conditions.optionsFor(markerOf(node, text)).isPresent());
    }

    private Set<Node> reached(List<Node> roots, String option, Conditions conditions) {
        Set<Visit> seen = new HashSet<>();
        Queue<Visit> pending = new ArrayDeque<>();
        roots.forEach(root ->
                pending.addAll(List.of(new Visit(root, ""), new Visit(root, root.isProject() ? option : ""))));
        for (Visit visit = pending.poll(); visit != null; visit = pending.poll()) {
            if (seen.add(visit)) {
                for (JsonValue edge : edgesOf(visit)) {
                    if (conditions.holds(
                            markerOf(visit.node(), edge.get("marker").text()), option)) {
                        for (Node target : targetsOf(edge, conditions)) {
                            pending.add(new Visit(target, ""));
                            edge.get("extra").texts().forEach(extra -> pending.add(new Visit(target, extra)));
                        }
                    }
                }
            }
        }
        return seen.stream().map(Visit::node).collect(toSet());
    }

    private static List<JsonValue> edgesOf(Visit visit) {
        JsonValue table = visit.node().entry.table();
        return (visit.extra().isEmpty()
                        ? table.get("dependencies").items().stream()
                        : Stream.concat(
                                table.get("optional-dependencies").get(visit.extra()).items().stream(),
                                table.get("dev-dependencies").get(visit.extra()).items().stream()))
                .toList();
    }

    /** An edge has the version and the source only where the lock has several packages of that name. */
    private List<Node> targetsOf(JsonValue edge, Conditions conditions) {
        List<Node> named = byName.getOrDefault(edge.get("name").text(), List.of());
        return named.size() < 2
                ? named
                : named.stream()
                        .filter(node -> (edge.has("version") || edge.has("source"))
                                ? Stream.of("version", "source")
                                        .allMatch(key -> !edge.has(key)
                                                || edge.get(key)
                                                        .equals(node.entry
                                                                .table()
                                                                .get(key)))
                                : isResolvedFor(node, conditions))
                        .toList();
    }

    private Marker markerOf(Node node, String text) {
        return markers.computeIfAbsent(
                text,
                any -> node.entry.markerOf(OPTION.matcher(text)
                        .replaceAll(option -> option.group(2)
                                .substring(
                                        Math.min(option.group(2).length(), Integer.parseInt(option.group(1)) + 1)))));
    }
}
