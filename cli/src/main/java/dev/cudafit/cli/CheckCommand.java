package dev.cudafit.cli;

import dev.cudafit.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Say whether files will run on a machine; if not, why, and what fixes it.")
final class CheckCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "A program, library, jar, wheel, folder, fatbin, cubin or PTX file.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private TargetOptions target = new TargetOptions();

    @Option(names = "--strict", description = "Exit with 1 for what is unsupported, too.")
    private boolean isStrict;

    @Override
    public Integer call() {
        Report report = host().check(files, target.toTarget());
        print(report::toText, report::toJson);
        return finish(report.unreadable(), ExitStatus.of(report.verdict(), isStrict));
    }
}
