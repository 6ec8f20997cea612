package dev.cudafit.fix;

import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.joining;

import dev.cudafit.base.Shell;
import dev.cudafit.base.SourceLine;
import dev.cudafit.catalog.Drivers;
import dev.cudafit.finding.Change;
import dev.cudafit.finding.Fix;
import dev.cudafit.model.container.ImageConfig;
import dev.cudafit.model.container.Recipe;
import dev.cudafit.model.lock.Lock;
import dev.cudafit.model.workload.PlannedPackage;
import dev.cudafit.scenario.PlannedLock;
import dev.cudafit.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Words a fix for an image: as a line of its Dockerfile, or an option of docker run. The command stays the one to run inside it. */
public final class DockerfileWording {
    private static final String ADD = "add to the Dockerfile: ";

    private DockerfileWording() {}

    /** The fixes of any other scenario stay as they are. */
    public static List<Fix> of(List<Fix> fixes, Scenario scenario) {
        if (scenario.target().container().isEmpty()) {
            return fixes;
        }
        return fixes.stream()
                .filter(fix -> !(fix.rider().orElse(null) instanceof Fix.Rider.NeedsExec))
                .map(fix -> of(fix, scenario))
                .toList();
    }

    public static Fix of(Fix fix, Scenario scenario) {
        if (scenario.target().container().isEmpty()) {
            return fix;
        }
        if (fix.changes().size() == 1
                && fix.changes().get(0) instanceof Change.UseCompat use
                && use.release().isPresent()) {
            String name = "cuda-compat-"
                    + Drivers.support(use.release().get())
                            .highestCuda()
                            .toString()
                            .replace('.', '-');
            String folder =
                    "/usr/local/cuda-" + Drivers.support(use.release().get()).highestCuda() + "/compat";
            return fix.withText("keep the driver, and for data-centre hosts that have it add " + name
                    + " to the image, and start it with: docker run -e LD_LIBRARY_PATH=" + folder);
        }
        if (!fix.environment().isEmpty() && !fix.changes().isEmpty()) {
            return fix.withText(fix.environment().entrySet().stream()
                    .map(change -> ofVariable(change.getKey(), change.getValue()))
                    .collect(joining("; ")));
        }
        if (fix.command().isEmpty()) {
            return fix.rider().orElse(null) instanceof Fix.Rider.OnDebian debian
                    ? fix.with(new Fix.Rider.OnDebian("RUN " + unattended(debian.command())))
                            .withCommand(unattended(debian.command()))
                    : fix;
        }
        String command = unattended(fix.command().get());
        // These change a project's own files, from which the image is built.
        if (command.matches("(?s)(uv (add|remove)|poetry|pixi) .*")
                && scenario.target().container().get().image().recipe().isPresent()) {
            return fix;
        }
        // A line break in a file's name would begin another instruction.
        if (command.contains("\n")) {
            return fix;
        }
        List<Fix> steps = stepsOf(fix, command, scenario);
        return steps.isEmpty()
                ? fix.withText(ADD + "RUN " + command).withCommand(command)
                : fix.withText(steps.stream().map(Fix::text).collect(joining("; and ")))
                        .withCommand(steps.stream()
                                .flatMap(step -> step.command().stream())
                                .collect(joining(" && ")));
    }

    /** One for each environment of a Dockerfile that holds a package which the fix is about. */
    private static List<Fix> stepsOf(Fix fix, String command, Scenario scenario) {
        Map<Lock, Recipe.Installer> installers = scenario.target()
                .container()
                .flatMap(start -> start.image().recipe())
                .map(Recipe::installers)
                .orElse(Map.of());
        Predicate<PlannedPackage> isMeant = one -> fix.installsBuilds()
                ? fix.changes().stream()
                        .anyMatch(change -> change instanceof Change.InstallBuilds install
                                && install.replaced().contains(one.toString()))
                : command.contains(one.name());
        List<Fix> steps = new ArrayList<>();
        for (PlannedLock lock : scenario.workload().plans().locks()) {
            Recipe.Installer installer = installers.get(lock.lock());
            List<PlannedPackage> meant =
                    lock.packages().stream().filter(isMeant).toList();
            if (installer != null && !meant.isEmpty()) {
                steps.add(stepOf(command, installer, meant));
            }
        }
        return steps;
    }

    private static Fix stepOf(String command, Recipe.Installer installer, List<PlannedPackage> meant) {
        String own = command.replaceFirst("(?<=^|&& )pip install", Matcher.quoteReplacement(installer.pip()))
                .replaceFirst(
                        "^pip uninstall",
                        Matcher.quoteReplacement(
                                installer.pip().startsWith("uv ")
                                        ? "pip uninstall"
                                        : installer.pip().replaceFirst(" install.*", " uninstall")))
                .replaceFirst("^conda install", Matcher.quoteReplacement(installer.conda()));
        if (installer.canAppend()) {
            return Fix.of(ADD + "RUN " + own).withCommand(own);
        }
        String where = meant.stream()
                .flatMap(one -> Optional.ofNullable(installer.lines().get(one.name())).stream())
                .map(SourceLine::number)
                .max(naturalOrder())
                .map(number -> "change line " + number + " to install this build: ")
                .orElse("in the stage that installs it, add: RUN ");
        return Fix.of(where + own).withCommand(own);
    }

    /** A build has nobody to answer a question, and an image has no lists of packages. */
    private static String unattended(String command) {
        return command.replaceFirst("^apt install ", "apt-get update && apt-get install -y --no-install-recommends ")
                .replaceFirst("^conda install (?!-y)", "conda install -y ");
    }

    private static String ofVariable(String name, Optional<String> value) {
        // A Dockerfile cannot unset a variable, and only the loader takes an empty one for unset.
        if (value.isEmpty() && !name.startsWith("LD_")) {
            return "delete the ENV line that sets " + name;
        }
        if (name.equals(ImageConfig.DISABLE_REQUIRE)) {
            return "start it with: docker run -e " + name + "=" + value.orElseThrow();
        }
        String text = value.orElse("");
        return ADD + "ENV " + name + "="
                + (Shell.quote(text).equals(text) ? text : '"' + text.replaceAll("[\\\\\"$]", "\\\\$0") + '"');
    }
}
