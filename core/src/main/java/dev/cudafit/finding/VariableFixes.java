package dev.cudafit.finding;

import static java.util.stream.Collectors.joining;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Platform;
import dev.cudafit.base.Shell;
import dev.cudafit.base.Words;
import dev.cudafit.model.machine.LoaderSetup;
import dev.cudafit.model.machine.Machine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the fixes that set environment variables, each with its command and its change. */
public final class VariableFixes {
    private static final String PRELOAD = "LD_PRELOAD";

    private VariableFixes() {}

    public static Fix set(String name, String value) {
        return of("export " + name + "=" + Shell.quote(value), Map.of(name, Optional.of(value)));
    }

    public static Fix unset(List<String> names) {
        Map<String, Optional<String>> changes = new LinkedHashMap<>();
        names.forEach(name -> changes.put(name, Optional.empty()));
        return of("unset " + String.join(" ", names), changes);
    }

    /** {@code command} is also the fix's text. */
    public static Fix of(String command, Map<String, Optional<String>> changes) {
        return new Fix(
                command,
                Optional.empty(),
                Optional.of(command),
                changes,
                List.of(new Change.SetVariables(changes)),
                Fix.Standing.PROPOSED);
    }

    /** Has the loader take a library before any other. */
    public static Fix preload(Machine machine, FilePath library) {
        String old = machine.environment().getOrDefault(PRELOAD, "");
        return of(
                "export " + PRELOAD + "=" + Shell.quote(library.tidied()) + "${LD_PRELOAD:+:$LD_PRELOAD}",
                Map.of(PRELOAD, Optional.of(library.tidied() + (old.isEmpty() ? "" : ":" + old))));
    }

    /** Takes a library off {@code LD_PRELOAD}. Empty if it is not on it. */
    public static Optional<Fix> stopPreloading(Machine machine, FilePath library) {
        List<String> entries = LoaderSetup.preloadedBy(machine.environment());
        List<String> rest = entries.stream()
                .filter(entry -> !entry.equals(library.name()) && !leadsTo(machine, entry, library))
                .toList();
        if (rest.size() == entries.size()) {
            return Optional.empty();
        }
        Fix fix = rest.isEmpty() ? unset(List.of(PRELOAD)) : set(PRELOAD, String.join(":", rest));
        return Optional.of(fix.withText("take " + library.tidied() + " off " + PRELOAD));
    }

    private static boolean leadsTo(Machine machine, String entry, FilePath path) {
        return machine.loader().workingFolder().resolve(entry).tidied().equals(path.tidied());
    }

    public static Fix prepend(Machine machine, FilePath folder) {
        return prepend(machine, List.of(folder));
    }

    /** Has the loader search these folders first. */
    public static Fix prepend(Machine machine, List<FilePath> folders) {
        Change.PrependFolders change =
                new Change.PrependFolders(folders.stream().map(FilePath::tidied).toList());
        if (machine.platform().isWindows()) {
            return new Fix(
                    "put " + Words.list(change.folders(), "and") + " first on PATH",
                    Optional.empty(),
                    Optional.empty(),
                    change.variablesOn(machine),
                    List.of(change),
                    Fix.Standing.PROPOSED);
        }
        String command = "export LD_LIBRARY_PATH="
                + change.folders().stream().map(Shell::quote).collect(joining(":"))
                + "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}";
        return new Fix(
                command,
                Optional.empty(),
                Optional.of(command),
                change.variablesOn(machine),
                List.of(change),
                Fix.Standing.PROPOSED);
    }

    /** Takes a folder off the library path. Empty if it is not on it. */
    public static Optional<Fix> remove(Machine machine, FilePath folder) {
        Platform platform = machine.platform();
        List<String> entries = LoaderSetup.entries(machine.environment(), platform);
        List<String> rest = entries.stream()
                .filter(entry -> !leadsTo(machine, entry, folder))
                .toList();
        if (rest.size() == entries.size()) {
            return Optional.empty();
        }
        String name = LoaderSetup.variable(platform);
        String value = String.join(platform.isWindows() ? ";" : ":", rest);
        Fix fix = value.isEmpty() ? unset(List.of(name)) : set(name, value);
        return Optional.of(new Fix(
                "take " + folder.tidied() + " off " + name,
                Optional.empty(),
                platform.isWindows() ? Optional.empty() : fix.command(),
                fix.environment(),
                fix.changes(),
                fix.standing()));
    }
}
