package dev.cudafit.cli;

import dev.cudafit.CudaFit;
import java.util.List;

/** Runs the common commands once, so that the launcher can archive the classes that they load. */
final class Rehearsal {
    private Rehearsal() {}

    /** The arguments are the samples folder, then other files to examine. */
    public static void main(String[] files) {
        String paths = "\0" + String.join("\0", files);
        for (String command : List.of(
                "doctor",
                "doctor\0--snapshot\0" + files[0] + "/machine.json",
                "find\0cudart",
                "inspect" + paths,
                "check" + paths,
                "check\0--driver=535\0--gpu=H100" + paths)) {
            for (String form : List.of(command, command + "\0--json")) {
                Main.run(CudaFit.host(), Terminal.ofProcess(), form.split("\0", -1));
            }
        }
        // Ending this way loads classes too.
        System.exit(0);
    }
}
