package dev.cudafit;

import dev.cudafit.catalog.DriverNames;
import dev.cudafit.catalog.Drivers;
import dev.cudafit.catalog.GpuNames;
import dev.cudafit.facts.DriverCompatibility;
import dev.cudafit.facts.GpuSetup;
import dev.cudafit.facts.JitSettings;
import dev.cudafit.model.DriverRelease;
import dev.cudafit.model.Gpu;
import dev.cudafit.model.Platform;
import dev.cudafit.result.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A machine that is described rather than examined: its driver and GPUs. A part that is left out makes its question
 * {@linkplain Verdict#UNKNOWN unknown}.
 *
 * <p>Values are read as people type them. One that makes no sense gives a {@link BadInputException}.
 */
public final class Target {
    private static final Target UNSTATED = new Target(Optional.empty(), Optional.empty(), List.of(), Optional.empty());

    private final Optional<DriverRelease> driver;
    private final Optional<DriverRelease> compat;
    private final List<Gpu> gpus;
    private final Optional<Platform> platform;

    private Target(
            Optional<DriverRelease> driver,
            Optional<DriverRelease> compat,
            List<Gpu> gpus,
            Optional<Platform> platform) {
        this.driver = driver;
        this.compat = compat;
        this.gpus = gpus;
        this.platform = platform;
    }

    /** Returns a target with this {@linkplain #withDriver driver} and these {@linkplain #withGpu GPUs}. */
    public static Target of(String driver, String... gpus) {
        Target target = UNSTATED.withDriver(driver);
        for (String gpu : gpus) {
            target = target.withGpu(gpu);
        }
        return target;
    }

    /** Returns a target of which nothing has been said yet. */
    public static Target unstated() {
        return UNSTATED;
    }

    /** Sets the driver's release: {@code 535}, {@code r535}, {@code 535.104.05} or, on Windows, {@code 537.13}. */
    public Target withDriver(String release) {
        return new Target(Optional.of(DriverNames.parse(release)), compat, gpus, platform);
    }

    /** Sets the release of the forward-compatibility libcuda that programs load, such as {@code 595.45.04}. */
    public Target withCompat(String release) {
        return new Target(driver, Optional.of(DriverNames.parse(release)), gpus, platform);
    }

    /** Adds a GPU, by name ({@code T4}, {@code NVIDIA H100 80GB HBM3}) or capability ({@code 9.0}, {@code sm_90}). */
    public Target withGpu(String nameOrCapability) {
        List<Gpu> all = Stream.concat(gpus.stream(), Stream.of(GpuNames.parse(nameOrCapability)))
                .distinct()
                .toList();
        return new Target(driver, compat, all, platform);
    }

    /**
     * Sets the platform: {@code linux-x86_64}, {@code linux-aarch64} or {@code windows-x86_64}. Without it, the natives
     * of an archive are chosen by the form of the driver's number, by the GPU, and then by this machine's platform.
     */
    public Target withPlatform(String name) {
        Platform parsed = Platform.parse(name);
        if (!parsed.canRunCuda()) {
            throw new BadInputException("'" + name
                    + "' is not a platform that CUDA runs on; give linux-x86_64, linux-aarch64 or windows-x86_64");
        }
        return new Target(driver, compat, gpus, Optional.of(parsed));
    }

    GpuSetup toSetup(Platform host, Map<String, String> environment) {
        Platform chosen = platform.orElseGet(() -> likelyPlatform(host));
        if (compat.isPresent() && chosen.isWindows()) {
            throw new BadInputException("a compat library was named, but forward compatibility exists only on Linux");
        }
        return new GpuSetup(
                chosen,
                platform.isPresent(),
                driver,
                compat,
                gpus,
                JitSettings.of(environment),
                DriverCompatibility.of(environment, chosen));
    }

    private Platform likelyPlatform(Platform host) {
        if (gpus.stream().anyMatch(GpuNames::hasArmHost)) {
            return new Platform(Platform.Os.LINUX, Platform.Cpu.AARCH64);
        }
        Platform.Os os = driver.flatMap(Drivers::systemOf)
                .orElse(host.isWindows() && compat.isEmpty() ? Platform.Os.WINDOWS : Platform.Os.LINUX);
        return host.canRunCuda() && host.os() == os ? host : new Platform(os, Platform.Cpu.X86_64);
    }
}
