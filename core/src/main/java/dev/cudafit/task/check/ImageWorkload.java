package dev.cudafit.task.check;

import static java.util.stream.Collectors.toSet;

import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.model.workload.Usage;
import dev.cudafit.model.workload.Use;
import dev.cudafit.predict.loader.LinkedFiles;
import dev.cudafit.predict.loader.Request;
import dev.cudafit.scenario.LoadAttempt;
import dev.cudafit.scenario.Member;
import dev.cudafit.scenario.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells how surely an image uses each of its parts.
 *
 * @param name what the user calls the image
 * @param absent the programs that it is to start, and lacks
 * @param changesLoader a script of it that changes where libraries are found, in a way that was not followed
 * @param changesDriver one that may in that way give the program another libcuda than the host's
 * @param hasOwnLoader it starts a program through a loader, and not by the kernel
 */
public record ImageWorkload(
        String name,
        Usage usage,
        List<String> absent,
        Optional<String> changesLoader,
        Optional<String> changesDriver,
        boolean hasOwnLoader) {
    /** {@code files} is the workload of all its parts, as if the user had named them. */
    public Workload of(Workload files) {
        LinkedFiles linked = files.files().orElseThrow().linked();
        Set<String> ofPrograms = linked.checked().stream()
                .filter(file -> file.binary().kind() == Binary.Kind.PROGRAM
                        || file.file().isInJar())
                .flatMap(file -> linked.closureOf(file).stream())
                .filter(CudaFile::usesCuda)
                .map(CudaFile::path)
                .collect(toSet());
        boolean hasMainUse = !ofPrograms.isEmpty() || !files.packages().isEmpty();
        Set<String> loose = files.looseMembers().stream().map(Member::path).collect(toSet());
        List<Skipped> skipped = new ArrayList<>();
        absent.forEach(program -> skipped.add(new Skipped(
                name, program, Skipped.Kind.ENTRY_POINT, "the image is to start it, and does not have it")));
        changesDriver
                .filter(any -> hasMainUse)
                .ifPresent(script -> skipped.add(new Skipped(
                        name,
                        script,
                        Skipped.Kind.ENTRY_POINT,
                        "it may put a compat or stub libcuda on the library path, which would hide the host's")));
        List<Member> members = new ArrayList<>();
        for (Member member : files.members()) {
            // Nothing shows whether a program ever opens a library that none links to.
            boolean isPlugin = hasMainUse
                    && member.isRequired()
                    && loose.contains(member.path())
                    && !ofPrograms.contains(member.path())
                    && member.unit().orElse(null) instanceof CudaFile file
                    && file.binary().kind() != Binary.Kind.PROGRAM
                    && !usage.uses(Usage.namesOf(file));
            Member used = isPlugin
                    ? new Member(member.path(), member.unit(), member.load(), Use.POSSIBLE, member.owner())
                    : member;
            boolean isInDoubt = changesLoader.isPresent() && missesLibrary(member);
            if (isInDoubt) {
                skipped.add(new Skipped(
                        name,
                        changesLoader.orElseThrow(),
                        Skipped.Kind.ENTRY_POINT,
                        "it changes where libraries are found, and without that change some are missing"));
            }
            members.add(isInDoubt ? used.withoutLoad() : used);
        }
        return files.with(members).lacking(skipped.stream().distinct().toList());
    }

    private boolean missesLibrary(Member member) {
        return member.load().get().stream()
                .map(LoadAttempt::load)
                .anyMatch(load -> (hasOwnLoader && load.absentInterpreter().isPresent())
                        || load.unmet().stream().anyMatch(request -> request.answer() instanceof Request.Missing));
    }
}
