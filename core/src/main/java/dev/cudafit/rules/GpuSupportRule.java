package dev.cudafit.rules;

import dev.cudafit.catalog.Architectures;
import dev.cudafit.catalog.Drivers;
import dev.cudafit.finding.CudaError;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.model.DriverRelease;
import dev.cudafit.model.Gpu;
import java.util.Optional;
import java.util.stream.Stream;

/** Does the driver support the GPU at all? */
final class GpuSupportRule {
    private GpuSupportRule() {}

    static Stream<Diagnostic> judge(Trial trial) {
        return trial.setup().gpus().stream().flatMap(gpu -> judge(trial, gpu).stream());
    }

    static Optional<Diagnostic> judge(Trial trial, Gpu gpu) {
        // A Jetson's driver comes with the board.
        if (trial.libcuda().isEmpty() || trial.setup().standIn().isPresent()) {
            return Optional.empty();
        }
        Optional<Architectures.Architecture> known = Architectures.of(gpu.capability());
        if (known.isEmpty()) {
            return Optional.of(FindingCode.NEWER_THAN_CATALOG
                    .unknown("cudafit does not know which drivers support capability " + gpu.capability())
                    .fix("check the capability: nvidia-smi --query-gpu=compute_cap --format=csv")
                    .fix("use a newer cudafit"));
        }
        Architectures.Architecture architecture = known.get();
        if (architecture.isDroppedBy(trial.libcuda().get())) {
            return Optional.of(dropped(trial, gpu, architecture));
        }
        // A compat library cannot teach the kernel module a new GPU.
        return trial.setup()
                .driver()
                .flatMap(kernel -> architecture
                        .firstBranch()
                        .filter(kernel::precedes)
                        .map(first -> FindingCode.GPU_NEWER_THAN_DRIVER
                                .incompatible(
                                        "driver " + kernel + " is older than " + gpu + ", and does not support it")
                                .required("driver " + first + " or newer for capability " + gpu.capability())
                                .fix(trial.advice().upgradeDriver())));
    }

    private static Diagnostic dropped(Trial trial, Gpu gpu, Architectures.Architecture architecture) {
        DriverRelease last = architecture.lastBranch().orElseThrow();
        boolean needsNewer = trial.advice().neededDriver().hasDropped(gpu.capability());
        return FindingCode.GPU_DROPPED_BY_DRIVER
                .incompatible(trial.libcudaName() + " no longer supports " + gpu)
                .required("the " + last + " branch or older for " + architecture.name() + " GPUs")
                .failsWith(CudaError.NO_DEVICE)
                .fix("install a driver of the " + last + " branch"
                        + (needsNewer
                                ? ", and use a build made with CUDA "
                                        + Drivers.support(last).highestCuda() + " or older"
                                : ""))
                .fix("use a newer GPU");
    }
}
