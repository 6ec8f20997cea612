package dev.cudafit.predict.gpu;

import dev.cudafit.base.Gpu;
import dev.cudafit.base.Words;
import dev.cudafit.catalog.Library;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.Container;
import dev.cudafit.model.code.GpuCode;
import dev.cudafit.model.code.Tally;
import dev.cudafit.model.machine.DriverStack;
import dev.cudafit.model.machine.JitSettings;
import dev.cudafit.model.workload.CodeUnit;
import dev.cudafit.result.CodeKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * How much of one file's GPU code runs on one GPU.
 *
 * @param counted the containers that decide the verdict
 * @param notCounted containers that do not run and do not count against the file
 * @param picksKernels the file is one of NVIDIA's libraries, which calls only the kernels that suit the machine
 */
public record Coverage(List<Judged> counted, List<Judged> notCounted, boolean picksKernels) {
    /** Some equal containers, and what the driver does with them. */
    public record Judged(Tally tally, Outcome outcome) {
        boolean fails() {
            return outcome.kind().fails();
        }
    }

    // This is worked out for every unit on every GPU and driver, mostly before the JVM has compiled it. So it uses
    // loops.
    public static Coverage of(CodeUnit file, CodeSelector selector) {
        GpuCode code = file.launchedCode();
        List<Judged> judged = inSections(code, selector);
        List<Judged> excused = new ArrayList<>();
        boolean picksKernels = file.is(Library.Role.KERNELS);
        // A file's own containers are registered at its start, whatever other images it holds.
        if (picksKernels || judged.isEmpty()) {
            // A program loads such code by itself, and commonly keeps one image for each GPU.
            List<Judged> elsewhere = judge(code.elsewhere().orElse(List.of()), form -> true, selector);
            boolean oneFits = !allFail(elsewhere);
            elsewhere.forEach(one -> (oneFits && one.fails() ? excused : judged).add(one));
        }
        int running = with(judged, Outcome.Kind::runs).size();
        if (running == judged.size() || allFail(judged)) {
            return new Coverage(List.copyOf(judged), List.copyOf(excused), picksKernels);
        }
        List<Container> rest = new ArrayList<>();
        with(judged, kind -> !kind.fails()).forEach(one -> rest.add(one.tally().container()));
        List<Judged> counted = new ArrayList<>();
        for (Judged one : judged) {
            boolean isExcused = picksKernels
                    ? one.fails() || (running > 0 && one.outcome().kind().isUncertain())
                    : one.outcome().kind().findsNoCode()
                            && selector.isSpecialisation(one.tally().container(), rest);
            (isExcused ? excused : counted).add(one);
        }
        return new Coverage(List.copyOf(counted), List.copyOf(excused), picksKernels);
    }

    public static Coverage of(CodeUnit file, DriverStack stack, Gpu gpu) {
        return of(file, CodeSelector.of(stack, gpu));
    }

    /** As if no variable forced or forbade compiling PTX. */
    public static Coverage withoutVariables(CodeUnit file, DriverStack stack, Gpu gpu) {
        return of(file, new CodeSelector(gpu.capability(), stack.support(), JitSettings.DEFAULT));
    }

    /** Where device-linked code has no cubin for the GPU, the driver links it again from the relocatable code. */
    private static List<Judged> inSections(GpuCode code, CodeSelector selector) {
        List<Judged> judged = judge(code.linked(), form -> form != Container.Form.DEVICE_LINKED, selector);
        List<Judged> deviceLinked = judge(code.linked(), form -> form == Container.Form.DEVICE_LINKED, selector);
        List<Judged> relocatable = judge(code.relocatable(), form -> form != Container.Form.DEVICE_RUNTIME, selector);
        List<Judged> withCubin = with(deviceLinked, kind -> kind != Outcome.Kind.NO_IMAGE);
        if (relocatable.isEmpty() || (!deviceLinked.isEmpty() && withCubin.size() == deviceLinked.size())) {
            judged.addAll(deviceLinked);
            return judged;
        }
        judged.addAll(withCubin);
        boolean wasLinked =
                code.linked().stream().anyMatch(tally -> tally.container().form() == Container.Form.DEVICE_LINKED);
        for (Judged one : relocatable) {
            judged.add(
                    wasLinked && one.outcome().kind() == Outcome.Kind.NO_IMAGE
                            ? new Judged(one.tally(), Outcome.of(Outcome.Kind.NOT_RELINKED))
                            : one);
        }
        return judged;
    }

    private static List<Judged> judge(List<Tally> tallies, Predicate<Container.Form> forms, CodeSelector selector) {
        List<Judged> judged = new ArrayList<>();
        for (Tally tally : tallies) {
            if (tally.container().hasKernels() && forms.test(tally.container().form())) {
                judged.add(new Judged(tally, selector.select(tally.container())));
            }
        }
        return judged;
    }

    private static boolean allFail(List<Judged> judged) {
        return with(judged, Outcome.Kind::fails).size() == judged.size();
    }

    private static List<Judged> with(List<Judged> judged, Predicate<Outcome.Kind> kinds) {
        List<Judged> some = new ArrayList<>();
        for (Judged one : judged) {
            if (kinds.test(one.outcome().kind())) {
                some.add(one);
            }
        }
        return some;
    }

    public List<Judged> with(Predicate<Outcome.Kind> kinds) {
        return with(counted, kinds);
    }

    public int count(Predicate<Outcome.Kind> kinds) {
        return sum(with(kinds));
    }

    public int count(Outcome.Kind kind) {
        return count(kind::equals);
    }

    public int excused() {
        return sum(notCounted);
    }

    public int total() {
        return sum(counted) + excused();
    }

    /** Also true of a file with no kernels. */
    public boolean nothingRuns() {
        return allFail(counted);
    }

    public boolean allRuns() {
        return count(Outcome.Kind::runs) == sum(counted);
    }

    public boolean reliesOnJit() {
        return count(Outcome.Kind.JIT) > 0 && !canSpareJit();
    }

    /** The entries that the driver must be able to load. */
    public Set<CodeEntry> taken() {
        boolean canSpareJit = canSpareJit();
        Set<CodeEntry> taken = new LinkedHashSet<>();
        for (Judged one : counted) {
            one.outcome()
                    .entry()
                    .filter(entry -> entry.kind() != CodeKind.PTX || !canSpareJit)
                    .ifPresent(taken::add);
        }
        return taken;
    }

    private boolean canSpareJit() {
        return picksKernels && count(Outcome.Kind.NATIVE) > 0;
    }

    private static int sum(List<Judged> judged) {
        int sum = 0;
        for (Judged one : judged) {
            sum += one.tally().count();
        }
        return sum;
    }

    /** For example "3 of 5 fatbins run (2 native, 1 through JIT); 1 is for other machines". */
    @Override
    public String toString() {
        int running = count(Outcome.Kind::runs);
        int jit = count(Outcome.Kind.JIT);
        String how = jit == 0
                ? " natively"
                : jit == running
                        ? " through JIT"
                        : " (" + Words.number(running - jit) + " natively, " + Words.number(jit) + " through JIT)";
        int uncertain = count(Outcome.Kind::isUncertain);
        return Words.number(running) + " of " + Words.count(total(), "fatbin")
                + (total() == 1 || running == 1 ? " runs" : " run")
                + (running == 0 ? "" : how)
                + (uncertain == 0 ? "" : "; " + Words.number(uncertain) + " may run")
                + (excused() == 0
                        ? ""
                        : "; " + Words.number(excused()) + (excused() == 1 ? " is" : " are") + " for other machines");
    }
}
