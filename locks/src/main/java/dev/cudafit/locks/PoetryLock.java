package dev.cudafit.locks;

import dev.cudafit.base.json.JsonValue;
import dev.cudafit.catalog.Ecosystem;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.lock.Lock;
import dev.cudafit.model.lock.LockedPackage;
import dev.cudafit.model.python.PackageRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads poetry.lock. From Poetry 2 each package has its own marker, or one for each of its groups. */
final class PoetryLock {
    private PoetryLock() {}

    static Lock read(TextFile file) {
        TomlFile toml = TomlFile.of(file);
        List<TomlFile.Entry> packages = toml.packages("package");
        List<ListedLock.Entry> entries = new ArrayList<>();
        for (TomlFile.Entry entry : packages) {
            JsonValue table = entry.table();
            String url = table.get("source").get("url").text();
            LockedPackage locked = new LockedPackage(
                    Ecosystem.PYPI,
                    entry.name(),
                    List.of(),
                    entry.range(),
                    List.of(
                            url.endsWith(".whl")
                                            || table.get("source")
                                                    .get("type")
                                                    .text()
                                                    .matches("git|directory|file|url")
                                    ? Urls.originOf(url)
                                    : Urls.pathOf(url)),
                    Set.of(),
                    table.get("dependencies").keys().stream()
                            .map(PackageRequirement::normalised)
                            .toList(),
                    entry.at());
            JsonValue markers = table.get("markers");
            List<String> texts = markers.isObject()
                    ? table.get("groups").texts().stream()
                            .map(group -> markers.get(group).text())
                            .toList()
                    : table.has("markers") || table.has("groups")
                            ? List.of(markers.text())
                            : markersOfUsers(entry.name(), packages);
            texts.stream()
                    .distinct()
                    .forEach(text -> entries.add(new ListedLock.Entry(locked, entry.markerOf(text), Set.of())));
        }
        String pythons =
                toml.top().get("metadata").get("python-versions").text().replace("^", ">=");
        return new ListedLock(file.path().toString(), Lock.Tool.POETRY, file.pythons(pythons), Set.of(), entries);
    }

    /** Before Poetry 2, only the packages that need one say where. That matters for NVIDIA's alone. */
    private static List<String> markersOfUsers(String name, List<TomlFile.Entry> packages) {
        List<String> markers = !SystemNames.NVIDIA_PACKAGE.has(name) && !name.equals("triton")
                ? List.of()
                : packages.stream()
                        .map(user -> user.table().get("dependencies").get(name))
                        .filter(JsonValue::isPresent)
                        .map(needed -> needed.get("markers").text())
                        .toList();
        return markers.isEmpty() ? List.of("") : markers;
    }
}
