package dev.cudafit.predict.gpu;

import dev.cudafit.base.Capability;
import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Gpu;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.Architectures;
import dev.cudafit.catalog.Drivers;
import dev.cudafit.catalog.GpuDrivers;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.machine.JitSettings;
import dev.cudafit.model.workload.CodeUnit;
import java.util.Optional;

/**
 * The oldest driver that meets every need at once, so that upgrading to it leaves no other fault that a driver causes.
 *
 * @param release empty if nothing asks for a particular one
 * @param isBeyondCatalog no known driver is new enough
 */
public record OldestDriver(Optional<DriverRelease> release, boolean isBeyondCatalog) {
    public static final OldestDriver ANY = new OldestDriver(Optional.empty(), false);

    /** {@code platform} is for GPU code that has none of its own. */
    public static OldestDriver toStart(CodeUnit file, Platform platform) {
        return file.startsWith()
                .map(toolkit -> of(
                        Drivers.oldestRunning(toolkit.version(), file.platform().orElse(platform))))
                .orElse(ANY);
    }

    public static OldestDriver toRun(CodeUnit file, Capability gpu, JitSettings jit, Platform platform) {
        return toRun(file, Coverage.of(file, new CodeSelector(gpu, Optional.empty(), jit)), gpu, platform);
    }

    /** {@code coverage} is that of a driver which is new enough. */
    static OldestDriver toRun(CodeUnit file, Coverage coverage, Capability gpu, Platform platform) {
        OldestDriver oldest = toStart(file, platform).and(toDrive(gpu, platform));
        for (CodeEntry entry : coverage.taken()) {
            oldest = oldest.and(toLoad(entry));
        }
        return oldest;
    }

    public static OldestDriver toDrive(Capability gpu, Platform platform) {
        return new OldestDriver(Architectures.of(gpu).flatMap(Architectures.Architecture::firstBranch), false)
                .and(new OldestDriver(GpuDrivers.firstListing(Gpu.of(gpu), platform), false));
    }

    private static OldestDriver toLoad(CodeEntry entry) {
        OldestDriver toUnpack =
                entry.compression() == CodeEntry.Compression.ZSTD ? of(Optional.of(Drivers.oldestWithZstd())) : ANY;
        return entry.isa()
                .map(isa -> toUnpack.and(of(Drivers.oldestReading(isa))))
                .orElse(toUnpack);
    }

    private static OldestDriver of(Optional<DriverRelease> known) {
        return new OldestDriver(known, known.isEmpty());
    }

    public OldestDriver and(OldestDriver other) {
        boolean isOtherNewer = release.isEmpty()
                || other.release.filter(release.get()::isBelow).isPresent();
        return new OldestDriver(isOtherNewer ? other.release : release, isBeyondCatalog || other.isBeyondCatalog);
    }

    /** The release, if one can be named. */
    public Optional<DriverRelease> known() {
        return isBeyondCatalog ? Optional.empty() : release;
    }

    /** Whether every driver that is new enough has already dropped the GPU. */
    public boolean hasDropped(Capability gpu) {
        return Architectures.of(gpu)
                .filter(known -> isBeyondCatalog
                        ? known.lastBranch().isPresent()
                        : release.filter(known::isDroppedBy).isPresent())
                .isPresent();
    }
}
