package dev.cudafit.cli;

import dev.cudafit.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options that describe a machine. */
final class TargetOptions {
    @Option(
            names = "--driver",
            paramLabel = "RELEASE",
            description = "The driver's release: 535, r535, 535.104.05 or, on Windows, 537.13.")
    private Optional<String> driver = Optional.empty();

    @Option(
            names = "--gpu",
            paramLabel = "GPU",
            description = "A GPU, by name or capability: T4, \"RTX 4090\", 9.0, sm_90. Repeatable.")
    private List<String> gpus = new ArrayList<>();

    @Option(
            names = "--compat",
            paramLabel = "RELEASE",
            description = "The release of the forward-compatibility libcuda that programs load.")
    private Optional<String> compat = Optional.empty();

    @Option(
            names = "--platform",
            paramLabel = "PLATFORM",
            description = "linux-x86_64, linux-aarch64 or windows-x86_64.")
    private Optional<String> platform = Optional.empty();

    Target toTarget() {
        Target target = driver.map(Target.unstated()::withDriver).orElse(Target.unstated());
        target = compat.map(target::withCompat).orElse(target);
        target = platform.map(target::withPlatform).orElse(target);
        for (String gpu : gpus) {
            target = target.withGpu(gpu);
        }
        return target;
    }
}
