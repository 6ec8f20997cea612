package dev.cudafit.cli;

import dev.cudafit.Inspection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Show what files hold and need, and the drivers and GPUs that they run on.")
final class InspectCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "A program, library, jar, wheel, folder, fatbin, cubin or PTX file.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--deep", description = "Scan whole files, for GPU code outside the fatbin sections.")
    private boolean isDeep;

    @Override
    public Integer call() {
        Inspection inspection = isDeep ? host().inspectDeeply(files) : host().inspect(files);
        print(inspection::toText, inspection::toJson);
        return finish(inspection.unreadable(), ExitStatus.PASS);
    }
}
