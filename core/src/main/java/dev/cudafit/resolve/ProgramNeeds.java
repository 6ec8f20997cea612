package dev.cudafit.resolve;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.catalog.ComponentId;
import dev.cudafit.facts.Linkage;
import dev.cudafit.facts.NativeFile;
import dev.cudafit.facts.Scan;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.Findings;
import dev.cudafit.machine.Machine;
import dev.cudafit.model.FilePath;
import dev.cudafit.model.Platform;
import dev.cudafit.predict.CudaFile;
import dev.cudafit.result.FoundVia;
import dev.cudafit.result.Verdict;
import dev.cudafit.rules.Alternatives;
import dev.cudafit.search.Copy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a program wants of CUDA.
 *
 * @param optional each group is met where possible, and otherwise gives a note
 */
public record ProgramNeeds(List<Want> required, List<List<Want>> optional) {
    public static ProgramNeeds ofNames(List<ComponentId> ids) {
        return new ProgramNeeds(ids.stream().map(Want::of).toList(), List.of());
    }

    /** What the files bring with them is left to their own loading code. Of several builds, one is enough. */
    public static ProgramNeeds of(Scan scan, Machine machine) {
        Platform platform = machine.platform();
        List<CudaFile> files = scan.files().stream()
                .filter(file -> file.binary().platform().equals(Optional.of(platform)))
                .map(CudaFile::of)
                .toList();
        Set<String> bundled = files.stream()
                .filter(file -> !file.file().wasNamed())
                .flatMap(file -> Stream.concat(Stream.of(file.name()), file.binary().linkage().soname().stream()))
                .collect(toSet());
        Map<String, Long> builds =
                files.stream().collect(groupingBy(file -> Alternatives.family(file.file()), counting()));
        List<Want> required = new ArrayList<>();
        List<List<Want>> optional = new ArrayList<>();
        for (CudaFile file : files) {
            List<Want> wants = Want.ofFile(
                            file.binary().linkage(), file.binary().symbols(), Optional.empty())
                    .stream()
                    .filter(want -> !bundled.contains(want.toString()))
                    .map(want -> want.by(file.file()).preferring(onOwnPath(file.file(), want, machine)))
                    .toList();
            if (file.optionalFor().isEmpty() && builds.getOrDefault(Alternatives.family(file.file()), 0L) == 1) {
                required.addAll(wants);
            } else if (!wants.isEmpty()) {
                optional.add(wants);
            }
        }
        return new ProgramNeeds(required, optional);
    }

    /** A file that was linked with a run path means the libraries there. */
    private static List<Copy> onOwnPath(NativeFile file, Want want, Machine machine) {
        Linkage linkage = file.binary().linkage();
        Optional<FilePath> origin = machine.library(
                        machine.loader().workingFolder().resolve(file.path()))
                .map(found -> found.realPath().parent());
        return origin.stream()
                .flatMap(folder -> (linkage.runpath().isEmpty() ? linkage.rpath() : linkage.runpath())
                        .stream().map(entry -> machine.loader().expand(entry, folder, machine.platform())))
                .flatMap(folder ->
                        Copy.at(machine, want.id(), folder.resolve(want.toString()), FoundVia.LOADER).stream())
                .toList();
    }

    /** A library that is named takes the major that the files need. */
    public ProgramNeeds and(ProgramNeeds other) {
        return new ProgramNeeds(
                Stream.concat(required.stream(), other.required.stream())
                        .sorted(comparing(want -> want.fileNames().isEmpty()))
                        .toList(),
                Stream.concat(optional.stream(), other.optional.stream()).toList());
    }

    public boolean isEmpty() {
        return required.isEmpty() && optional.isEmpty();
    }

    public Resolution resolve(Resolver resolver) {
        Resolution result = resolver.resolve(required);
        for (List<Want> group :
                result.findings().verdict() == Verdict.INCOMPATIBLE ? List.<List<Want>>of() : optional) {
            List<Copy> inUse = Stream.concat(resolver.inUse().stream(), result.copies().stream())
                    .toList();
            Resolution more =
                    new Resolver(resolver.subject(), resolver.finder(), resolver.demands(), inUse).resolve(group);
            boolean isMet = more.findings().verdict() != Verdict.INCOMPATIBLE;
            Stream<Diagnostic> notes = more.findings().all().stream()
                    .limit(1)
                    .map(finding -> finding.isNote() ? finding : finding.excused("the program may never use this"));
            result = new Resolution(
                    Stream.concat(
                                    result.copies().stream(),
                                    more.copies().stream().filter(any -> isMet))
                            .distinct()
                            .toList(),
                    Findings.of(
                            result.findings().answers().keySet(),
                            Stream.concat(result.findings().all().stream(), notes)));
        }
        return result;
    }
}
