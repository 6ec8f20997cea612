package dev.cudafit.rules;

import static java.util.Comparator.naturalOrder;

import dev.cudafit.catalog.Drivers;
import dev.cudafit.catalog.Toolkits;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.machine.Machine;
import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.DriverRelease;
import dev.cudafit.model.FilePath;
import dev.cudafit.model.Shell;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Words the fixes that supply a component, or change what the loader finds. */
final class LoaderAdvice {
    private LoaderAdvice() {}

    static String addFolder(Machine machine, FilePath folder) {
        return machine.platform().isWindows()
                ? "put " + folder.tidied() + " first on PATH"
                : "export LD_LIBRARY_PATH=" + Shell.quote(folder.tidied()) + "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}";
    }

    /** What seems not to be installed may lie in a folder that this user may not read. */
    static Diagnostic withObstacles(Diagnostic finding, Machine machine) {
        return finding.with(
                Diagnostic.Label.NOTE,
                machine.obstacles().stream()
                        .limit(3)
                        .map(folder -> folder.path() + " was not searched: " + folder.reason())
                        .toList());
    }

    /** The newest toolkit within a range that the driver fully supports, or else the oldest that it can start. */
    static Optional<CudaVersion> toolkitToInstall(Optional<DriverRelease> driver, Predicate<CudaVersion> isWanted) {
        List<CudaVersion> wanted = Toolkits.all().stream()
                .map(Toolkits.Release::version)
                .filter(isWanted)
                .toList();
        return wanted.stream()
                .filter(toolkit -> driver.map(release ->
                                Drivers.support(release).highestCuda().isAtLeast(toolkit))
                        .orElse(true))
                .max(naturalOrder())
                .or(() -> wanted.stream().findFirst());
    }

    /** One command for each package manager, covering all the packages. */
    static List<String> merge(Stream<List<String>> commandsOfEach) {
        Map<String, Set<String>> byManager = new LinkedHashMap<>();
        List<List<String>> all = commandsOfEach.toList();
        for (List<String> commands : all) {
            for (String command : commands) {
                Matcher parts =
                        Pattern.compile("(\\w+ install (?:-c \\S+ )?)(.*)").matcher(command);
                if (parts.matches()
                        && all.stream()
                                .allMatch(other -> other.stream().anyMatch(one -> one.startsWith(parts.group(1))))) {
                    byManager
                            .computeIfAbsent(parts.group(1), any -> new LinkedHashSet<>())
                            .addAll(List.of(parts.group(2).split(" ")));
                }
            }
        }
        return byManager.entrySet().stream()
                .map(manager -> manager.getKey() + String.join(" ", manager.getValue()))
                .toList();
    }
}
