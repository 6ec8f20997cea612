package dev.cudafit.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.cli.Option;

final class SnapshotCommand implements Command {

    private static final Pattern BEGINNING = Pattern.compile("\\s*\\{\\s*\"schema\": ?\\d+,\\s*\"(name|platform)\"");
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
        return List.of(
                Output.OPTION,
                REDACT,
                Flags.DRIVER,
                Flags.GPU,
                Flags.COMPAT,
                Flags.PLATFORM,
                Flags.TIMEOUT,
                Flags.NO_PROBE);
    }

    @Override
    public int run(Invocation call) {
        call.operands(0, 0);
        Path file = Invocation.toPath(call.value(Output.OPTION)
                .orElseThrow(() -> new UsageException("say where to write it: cudafit " + usage())));
        Output.checkReplaceable(file, BEGINNING);
        try {
            if (call.has(REDACT)) {
                call.probedHost().saveRedactedSnapshot(file);
            } else {
                call.probedHost().saveSnapshot(file);
            }
        } catch (IOException e) {
            throw Output.failure(file, e);
        }
        return Output.announce(call, file);
    }
}
