package dev.cudafit.cli;

import dev.cudafit.report.Envelope;
import dev.cudafit.report.Page;
import dev.cudafit.result.BadInputException;
import dev.cudafit.scan.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;

final class SnapshotCommand implements Command {
    private static final Option OUTPUT = Option.builder("o")
            .longOpt("output")
            .hasArg()
            .argName("FILE")
            .desc("Where to write it.")
            .get();
    private static final Option REDACT = Flags.flag("redact", "Hide host and user names.");

    @Override
    public String usage() {
        return "snapshot -o FILE";
    }

    @Override
    public String summary() {
        return "Save a machine, so that it can be judged from elsewhere.";
    }

    @Override
    public List<Option> options() {
        return List.of(OUTPUT, REDACT);
    }

    @Override
    public int run(Invocation call) {
        call.operands(0, 0);
        Path file = Invocation.toPath(
                call.value(OUTPUT).orElseThrow(() -> new UsageException("say where to write it: cudafit " + usage())));
        try {
            if (call.has(REDACT)) {
                call.host().saveRedactedSnapshot(file);
            } else {
                call.host().saveSnapshot(file);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot write " + file + ": " + Failures.reason(e));
        }
        call.print(() -> "Saved " + Page.escape(file.toString()) + "\n", () -> Envelope.ofSaved(file.toString()));
        return ExitStatus.PASS;
    }
}
