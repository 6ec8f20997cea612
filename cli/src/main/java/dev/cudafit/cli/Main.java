package dev.cudafit.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.cudafit.CudaFit;
import dev.cudafit.Host;
import dev.cudafit.result.BadInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The {@code cudafit} command. */
@Command(
        name = "cudafit",
        description = "Will this CUDA program run on that machine; if not, why, and what fixes it?",
        subcommands = {CheckCommand.class, InspectCommand.class},
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Main.Release.class,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:compatible, or unsupported",
            "1:incompatible, or unsupported under --strict",
            "2:bad usage, or unreadable input",
            "3:unknown"
        })
public final class Main {
    final Host host;
    final Terminal terminal;

    private Main(Host host, Terminal terminal) {
        this.host = host;
        this.terminal = terminal;
    }

    /** Runs the command, and ends the process with its status. */
    public static void main(String[] arguments) {
        System.exit(run(CudaFit.host(), Terminal.ofProcess(), arguments));
    }

    static int run(Host host, Terminal terminal, String... arguments) {
        try (Progress progress = new Progress(terminal.err())) {
            return new Main(host.withProgress(progress), terminal).execute(arguments);
        }
    }

    private int execute(String... arguments) {
        boolean wantsJson = Stream.of(arguments).takeWhile(not("--"::equals)).anyMatch("--json"::equals);
        CommandLine command = new CommandLine(this)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        terminal.hasColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setExpandAtFiles(false)
                .registerConverter(Path.class, Main::toPath)
                .setParameterExceptionHandler(
                        (failure, all) -> terminal.refuse(failure.getMessage(), help(failure), wantsJson))
                .setExecutionExceptionHandler(
                        (failure, in, parsed) -> terminal.refuse(describe(failure), List.of(), wantsJson));
        try {
            return command.execute(arguments);
        } catch (OutOfMemoryError e) {
            return terminal.refuse("ran out of memory", List.of("give Java more: CUDAFIT_JAVA_OPTS=-Xmx4g"), wantsJson);
        }
    }

    /** Java takes an empty path for the working folder, but here it is a shell variable that was never set. */
    private static Path toPath(String typed) {
        if (typed.isEmpty()) {
            throw new TypeConversionException("the path is empty");
        }
        return Path.of(typed);
    }

    private static List<String> help(ParameterException failure) {
        Stream<String> suggestions = failure instanceof CommandLine.UnmatchedArgumentException unmatched
                ? unmatched.getSuggestions().stream().limit(1).map(name -> "did you mean " + name + "?")
                : Stream.empty();
        String usage = "see " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help";
        return Stream.concat(suggestions, Stream.of(usage)).toList();
    }

    private static @Nullable String describe(Exception failure) {
        return failure instanceof BadInputException ? failure.getMessage() : "a fault in cudafit: " + failure;
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "cudafit " + requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
