package dev.cudafit.engine;

import static java.util.stream.Collectors.toSet;

import dev.cudafit.finding.Diagnostic;
import dev.cudafit.model.code.NativeFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a finding again among those of a later judgement. A folder may have thousands that differ only in their file. */
final class FindingIndex {
    private final List<Diagnostic> all;
    private final List<Diagnostic> notOfFiles = new ArrayList<>();
    private final Map<String, List<Diagnostic>> byFileName = new HashMap<>();

    FindingIndex(List<Diagnostic> all) {
        this.all = all;
        for (Diagnostic finding : all) {
            if (isKnownByFiles(finding)) {
                namesOf(finding)
                        .forEach(name -> byFileName
                                .computeIfAbsent(name, any -> new ArrayList<>())
                                .add(finding));
            } else {
                notOfFiles.add(finding);
            }
        }
    }

    /** Those that stand for the same fault, perhaps with repeats. */
    List<Diagnostic> like(Diagnostic finding) {
        Stream<Diagnostic> candidates = isKnownByFiles(finding)
                ? Stream.concat(
                        notOfFiles.stream(),
                        namesOf(finding).stream().flatMap(name -> byFileName.getOrDefault(name, List.of()).stream()))
                : all.stream();
        return candidates.filter(other -> isSame(finding, other)).toList();
    }

    private static boolean isKnownByFiles(Diagnostic finding) {
        return finding.locus().subjects().isEmpty() && finding.file().isPresent();
    }

    /** Files are compared by name, since a fix may have the loader take another copy with the same fault. */
    private static boolean isSame(Diagnostic finding, Diagnostic other) {
        if (!finding.code().equals(other.code())
                || !finding.locus().gpu().equals(other.locus().gpu())
                || (other.isNote() && !finding.isNote())) {
            return false;
        }
        if (!finding.locus().subjects().isEmpty() || !other.locus().subjects().isEmpty()) {
            return !Collections.disjoint(
                    finding.locus().subjects(), other.locus().subjects());
        }
        return finding.file().isEmpty()
                || other.file().isEmpty()
                || !Collections.disjoint(namesOf(finding), namesOf(other));
    }

    private static Set<String> namesOf(Diagnostic finding) {
        return finding.locus().files().stream().map(NativeFile::lastName).collect(toSet());
    }
}
