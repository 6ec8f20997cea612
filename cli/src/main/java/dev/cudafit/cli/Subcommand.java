package dev.cudafit.cli;

import static java.util.Objects.requireNonNull;

import dev.cudafit.Host;
import dev.cudafit.result.UnreadableFile;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** What every command shares: the host, the terminal and {@code --json}. */
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private @Nullable Main main;

    @Option(names = "--json", description = "Print one JSON object, and nothing else, on standard output.")
    private boolean wantsJson;

    final Host host() {
        return requireNonNull(main).host;
    }

    final void print(Supplier<String> text, Supplier<String> json) {
        Terminal terminal = requireNonNull(main).terminal;
        if (wantsJson) {
            terminal.printJson(json.get());
        } else {
            terminal.printText(text.get());
        }
    }

    /** Unreadable input outranks any verdict on the rest. */
    final int finish(List<UnreadableFile> unreadable, int status) {
        unreadable.forEach(
                file -> requireNonNull(main).terminal.complain("cannot read " + file.path() + ": " + file.reason()));
        return unreadable.isEmpty() ? status : ExitStatus.BAD_INPUT;
    }
}
