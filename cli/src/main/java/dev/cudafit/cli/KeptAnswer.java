package dev.cudafit.cli;

import dev.cudafit.Host;
import dev.cudafit.Report;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.read.files.Touched;
import dev.cudafit.read.machine.Footprint;
import dev.cudafit.read.machine.GuardedRecord;
import dev.cudafit.spi.ScopeAccess;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Gives the last answer about a machine or a Python environment again, if nothing that it rested on has changed: the command line, every
 * variable, the hardware, what the driver says now, and each path that was looked at.
 */
final class KeptAnswer {
    private static final int PLACES = 32;

    /** File systems keep times to two seconds at worst, so a later change could leave a younger file's time as it is. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    /** A shell sets these anew for each command. */
    private static final Set<String> VOLATILE = Set.of("_", "OLDPWD", "SHLVL");

    /** With any other, a file is read that is not noted, or one is written. */
    private static final Set<String> PLAIN_OPTIONS = Set.of(
            "driver",
            "gpu",
            "compat",
            "platform",
            "on",
            "uses",
            "ignore",
            "strict",
            "verbose",
            "tree",
            "json",
            "require-gpu",
            "timeout",
            "no-probe");

    private KeptAnswer() {}

    /**
     * Prints the report, or the one that was kept, and returns its status.
     *
     * @param machine the one whose hardware and driver may count. Nothing must have been asked of it yet
     */
    static int of(
            Invocation call, List<Path> inputs, Optional<Host> machine, Supplier<Report> judge, boolean isDetailed) {
        Optional<GuardedRecord> record = isPlain(call, inputs) ? recordOf(call, inputs) : Optional.empty();
        if (record.isEmpty() || !record.get().canBeWritten()) {
            return call.report(judge.get(), isDetailed);
        }
        Instant settled = Instant.now().minus(SETTLING);
        Touched.begin();
        try {
            // Opening the machine starts the probe, which then runs while the paths are compared.
            Optional<Machine> live = machine.filter(any -> !call.has(Flags.DRIVER) || !call.has(Flags.GPU))
                    .map(host -> ScopeAccess.machineOf(host.scope()).machine());
            Optional<List<String>> kept =
                    record.get().read().filter(fields -> fields.get(0).equals(stateOf(live)));
            if (kept.isPresent()) {
                call.print(() -> kept.get().get(2), () -> kept.get().get(2));
                return Integer.parseInt(kept.get().get(1));
            }
            Report report = judge.get();
            String answer =
                    call.has(Flags.JSON) ? report.toJson() : isDetailed ? report.toDetailedText() : report.toText();
            call.print(() -> answer, () -> answer);
            int status = call.status(report);
            if (report.unreadable().isEmpty()) {
                List<String> fields = List.of(stateOf(live), Integer.toString(status), answer);
                Footprint.of(Touched.soFar(), settled)
                        .ifPresent(footprint -> record.get().write(fields, footprint));
            }
            return status;
        } finally {
            Touched.end();
        }
    }

    private static boolean isPlain(Invocation call, List<Path> inputs) {
        return Stream.of(call.line().getOptions()).allMatch(option -> PLAIN_OPTIONS.contains(option.getLongOpt()))
                && call.values(OnOption.ON).stream().allMatch(OnOption::isDescription)
                && inputs.size() < 2
                && inputs.stream().allMatch(call.local()::isPythonEnvironment);
    }

    private static Optional<GuardedRecord> recordOf(Invocation call, List<Path> inputs) {
        Map<String, String> variables =
                new TreeMap<>(ScopeAccess.machineOf(call.local().scope()).environment());
        variables.keySet().removeAll(VOLATILE);
        String request = String.join(
                "\n",
                call.command().name(),
                String.join("\0", call.arguments()),
                inputs.toString(),
                variables.toString(),
                System.getProperty("user.dir", ""),
                System.getProperty("java.home", ""));
        return GuardedRecord.of("answers", PLACES, GuardedRecord.fingerprint(request), variables);
    }

    private static String stateOf(Optional<Machine> live) {
        return live.map(machine -> GuardedRecord.fingerprint(machine.hardware() + " " + machine.probe()))
                .orElse("");
    }
}
