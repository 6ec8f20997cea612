package dev.cudafit.finding;

import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.scenario.PackageInUse;
import dev.cudafit.scenario.Scenario;
import java.util.List;
import java.util.Optional;

/**
 * What the engine concluded of a scenario.
 *
 * @param scenario as it was given
 * @param loaded the same, less the builds that the program would pass over
 */
public record Judgement(Scenario scenario, Scenario loaded, Findings findings) {
    /** What a fix for the finding must serve: all that is required, and the finding's own files. */
    public Scenario scopeOf(Diagnostic finding) {
        return loaded.requiredAnd(finding.locus().files());
    }

    /** The package of an environment that a finding is held against. */
    public Optional<PackageInUse> packageOf(Diagnostic finding) {
        return loaded.workload().packages().stream()
                .filter(one -> finding.locus()
                                .blame()
                                .packages()
                                .containsKey(one.facts().id())
                        && finding.packageName().equals(Optional.of(one.facts().name())))
                .findFirst();
    }

    /** The units that a finding is about, the one at fault first. */
    public List<CodeUnit> unitsOf(Diagnostic finding) {
        return finding.locus().files().stream()
                .distinct()
                .flatMap(file -> loaded.unitsAt(file).stream())
                .toList();
    }
}
