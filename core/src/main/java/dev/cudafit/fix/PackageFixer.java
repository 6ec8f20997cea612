package dev.cudafit.fix;

import static java.util.Comparator.comparing;

import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.finding.Fix;
import dev.cudafit.finding.Judgement;
import dev.cudafit.scenario.Scenario;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Installs the packages that supply missing components. What a package holds is not modelled, so these are never tried. */
public final class PackageFixer implements Fixer {
    private static final Pattern IN_WHEEL = Pattern.compile("[/\\\\](site|dist)-packages[/\\\\]");

    @Override
    public List<Fix> propose(Diagnostic finding, Judgement judgement) {
        if (finding.shortages().isEmpty() || judgement.packageOf(finding).isPresent()) {
            return List.of();
        }
        // The jars of a described machine's application are at odds, whatever that machine may have.
        if (finding.kind() == FindingCode.TOOLKIT_MIXED
                && !judgement.scenario().target().isExamined()) {
            return List.of();
        }
        Scenario scenario = judgement.scenario();
        List<String> commands =
                new InstallAdvice(scenario.driver(), scenario.machine().platform()).commands(finding.shortages());
        // The rule has found a copy that is only off the path.
        Fix.Standing standing =
                finding.proposals().stream().anyMatch(fix -> !fix.changes().isEmpty())
                        ? Fix.Standing.FALLBACK
                        : Fix.Standing.PROPOSED;
        return worded(commands, finding.file()).stream()
                .map(fix -> fix.as(standing))
                .toList();
    }

    /** A wheel finds the other wheels of its environment. For any other file, only a system package puts a library on the loader's path. */
    private static List<Fix> worded(List<String> commands, Optional<String> needer) {
        if (needer.isEmpty()) {
            return commands.stream().map(Fix::running).toList();
        }
        List<Fix> byPip = commands.stream()
                .filter(command -> command.startsWith("pip "))
                .map(Fix::running)
                .toList();
        if (IN_WHEEL.matcher(needer.get()).find() && !byPip.isEmpty()) {
            return byPip;
        }
        return commands.stream()
                .sorted(comparing(command -> !command.startsWith("apt ")))
                .map(command -> command.startsWith("apt ")
                        ? Fix.running(command)
                        : Fix.running(command).with(new Fix.Rider.NeedsExec()))
                .toList();
    }
}
