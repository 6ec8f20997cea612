package dev.cudafit.cli;

import dev.cudafit.CudaFit;
import java.util.List;
import java.util.stream.Stream;

/** Runs the common commands once, so that the launcher can archive the classes that they load. */
final class Rehearsal {
    private Rehearsal() {}

    /** The arguments are files to examine. */
    public static void main(String[] files) {
        for (String command :
                List.of("inspect", "check --driver 580.178.04 --gpu H100", "check --driver 535 --gpu A100")) {
            for (String form : List.of(command, command + " --json")) {
                Main.run(
                        CudaFit.host(),
                        Terminal.ofProcess(),
                        Stream.concat(Stream.of(form.split(" ")), Stream.of(files))
                                .toArray(String[]::new));
            }
        }
    }
}
