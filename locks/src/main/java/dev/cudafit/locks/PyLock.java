package dev.cudafit.locks;

import dev.cudafit.base.json.JsonValue;
import dev.cudafit.catalog.Ecosystem;
import dev.cudafit.model.lock.Lock;
import dev.cudafit.model.lock.LockedPackage;
import dev.cudafit.model.python.PackageRequirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads pylock.toml (PEP 751). */
final class PyLock {
    private PyLock() {}

    static Lock read(TextFile file) {
        TomlFile toml = TomlFile.of(file);
        List<ListedLock.Entry> entries = new ArrayList<>();
        for (TomlFile.Entry entry : toml.packages("packages")) {
            JsonValue table = entry.table();
            String origin = table.has("index")
                    ? Urls.pathOf(table.get("index").text())
                    : table.has("vcs") || table.has("directory")
                            ? LockedPackage.SOURCES
                            : table.has("archive")
                                    ? Urls.originOf(TomlFile.placeOf(table.get("archive")))
                                    : Urls.folderOf(table.get("wheels").items().stream()
                                            .findFirst()
                                            .map(wheel -> wheel.get("url").text())
                                            .orElse(""));
            // A marker names an extra or a group as a member of a set.
            String marker = table.get("marker")
                    .text()
                    .replaceAll("(['\"][^'\"]*['\"])\\s+not\\s+in\\s+(extras|dependency_groups)", "extra != $1")
                    .replaceAll("(['\"][^'\"]*['\"])\\s+in\\s+(extras|dependency_groups)", "extra == $1");
            entries.add(new ListedLock.Entry(
                    new LockedPackage(
                            Ecosystem.PYPI,
                            entry.name(),
                            List.of(),
                            entry.range(),
                            List.of(origin),
                            Set.of(),
                            table.get("dependencies").items().stream()
                                    .map(one -> PackageRequirement.normalised(
                                            one.get("name").text()))
                                    .toList(),
                            entry.at()),
                    entry.markerOf(marker),
                    Set.of()));
        }
        return new ListedLock(
                file.path().toString(),
                Lock.Tool.PIP,
                file.pythons(toml.top().get("requires-python").text()),
                Set.of(),
                entries);
    }
}
