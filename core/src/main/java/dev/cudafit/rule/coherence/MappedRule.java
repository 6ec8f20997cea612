package dev.cudafit.rule.coherence;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.cudafit.base.Words;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.model.container.MappedFile;
import dev.cudafit.result.Question;
import dev.cudafit.rule.Rule;
import dev.cudafit.scenario.MappedLibrary;
import dev.cudafit.scenario.MappedProcess;
import dev.cudafit.scenario.Part;
import dev.cudafit.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** Do the libraries that a process has mapped belong together, and are they still the ones on its disk? */
public final class MappedRule implements Rule {
    @Override
    public Question question() {
        return Question.COHERENCE;
    }

    @Override
    public List<Diagnostic> check(Scenario scenario) {
        List<MappedLibrary> libraries =
                scenario.workload().process().map(MappedProcess::libraries).orElse(List.of());
        if (libraries.isEmpty()) {
            return List.of();
        }
        List<Diagnostic> findings = new ArrayList<>();
        List<Part> single = new ArrayList<>();
        libraries.stream()
                .filter(library -> library.name().isPresent())
                .collect(groupingBy(MappedLibrary::label, TreeMap::new, toList()))
                .forEach((name, copies) -> {
                    if (copies.size() > 1) {
                        findings.add(twice(name, copies));
                    } else {
                        copies.get(0)
                                .asPart()
                                .filter(part -> !part.cudaPackage().isDriver())
                                .ifPresent(single::add);
                    }
                });
        PairCheck.OF_LOADED_FILES.judge(single).forEach(finding -> findings.add(finding.about("the mapped libraries")));
        libraries.stream()
                .filter(library -> library.file().state() != MappedFile.State.CURRENT)
                .collect(groupingBy(library -> library.file().state(), TreeMap::new, toList()))
                .forEach((state, alike) -> findings.add(changed(state, alike)));
        return List.copyOf(findings);
    }

    private static Diagnostic twice(String name, List<MappedLibrary> copies) {
        return FindingCode.LIBRARY_DUPLICATED
                .unsupported("the process has " + copies.size() + " copies of " + name)
                .in(copies.stream().map(MappedLibrary::path).toList())
                .with(
                        Diagnostic.Label.FOUND,
                        copies.stream().map(String::valueOf).toList())
                .note("each copy has its own state, and a call meant for one may reach the other")
                .fix("have every package load one copy: remove the other, or take its folder off LD_LIBRARY_PATH");
    }

    /** A JVM unpacks its natives, loads them and deletes them, so a file that is only gone is no fault. */
    private static Diagnostic changed(MappedFile.State state, List<MappedLibrary> alike) {
        String names = Words.some(
                        alike.stream()
                                .map(library -> library.file().path().name())
                                .toList(),
                        3)
                + (alike.size() == 1 ? " was " : " were ");
        Diagnostic finding = state == MappedFile.State.DELETED
                ? FindingCode.LIBRARY_REPLACED.note(
                        names + "deleted after the process had loaded " + (alike.size() == 1 ? "it" : "them"))
                : FindingCode.LIBRARY_REPLACED
                        .unsupported(names + (state == MappedFile.State.REPLACED ? "replaced" : "written to")
                                + " after the process had started")
                        .note(
                                state == MappedFile.State.REPLACED
                                        ? "it runs the old code, and whatever it loads later, or after a restart, is the new"
                                        : "its code may have changed under it")
                        .fix("restart the process, and check it again");
        return finding.in(alike.stream().map(MappedLibrary::path).toList())
                .ownedBy(alike.get(0).packageName())
                .with(
                        Diagnostic.Label.FOUND,
                        alike.stream().limit(5).map(String::valueOf).toList());
    }
}
