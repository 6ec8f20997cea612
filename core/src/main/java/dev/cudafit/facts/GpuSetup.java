package dev.cudafit.facts;

import dev.cudafit.model.DriverRelease;
import dev.cudafit.model.Gpu;
import dev.cudafit.model.Platform;
import java.util.List;
import java.util.Optional;

/**
 * What the driver and GPU code questions ask of a machine.
 *
 * @param isPlatformCertain false if the platform is a guess, which only chooses among an archive's natives
 * @param driver the installed driver, whose kernel module is loaded
 * @param compat the forward-compatibility libcuda that programs load in its place
 */
public record GpuSetup(
        Platform platform,
        boolean isPlatformCertain,
        Optional<DriverRelease> driver,
        Optional<DriverRelease> compat,
        List<Gpu> gpus,
        JitSettings jit,
        DriverCompatibility compatibility) {}
