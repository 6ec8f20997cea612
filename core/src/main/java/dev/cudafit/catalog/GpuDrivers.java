package dev.cudafit.catalog;

import static java.util.stream.Collectors.toMap;

import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Gpu;
import dev.cudafit.base.Platform;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Which drivers list each GPU. A driver that does not list one may still drive it. */
public final class GpuDrivers {
    private static final Map<String, Table.Row> BY_NAME =
            Table.read("gpu-drivers").stream().collect(toMap(row -> row.get("name"), row -> row));

    private static final Map<List<String>, List<List<DriverRelease>>> LISTINGS = new ConcurrentHashMap<>();

    private static final Map<List<Object>, Optional<DriverRelease>> FIRST_LISTINGS = new ConcurrentHashMap<>();

    private GpuDrivers() {}

    public static boolean isListed(Gpu gpu, DriverRelease driver, Platform platform) {
        return nextListing(gpu, driver, platform).isEmpty();
    }

    /**
     * The oldest release from {@code driver} on that lists the GPU. A bare branch gains the release within it: 550
     * becomes 550.90.07 for an H200.
     */
    public static DriverRelease oldestListing(Gpu gpu, DriverRelease driver, Platform platform) {
        if (platform.isWindows()) {
            return nextListing(gpu, driver, platform).orElse(driver);
        }
        return oldest(
                        gpu,
                        listing -> Optional.of(firstFrom(listing, driver)
                                .filter(first -> first.isAbove(driver))
                                .orElse(driver)))
                .orElse(driver);
    }

    /** Empty for a GPU that is older than the lists. */
    public static Optional<DriverRelease> firstListing(Gpu gpu, Platform platform) {
        return FIRST_LISTINGS.computeIfAbsent(
                List.of(GpuNames.modelsOf(gpu), platform),
                any -> nextListing(gpu, DriverRelease.ofBranch(Drivers.oldestBranch()), platform));
    }

    public static boolean needsOpenModule(Gpu gpu) {
        return Architectures.of(gpu.capability())
                        .filter(Architectures.Architecture::needsOpenModule)
                        .isPresent()
                || gpu.name()
                        .map(BY_NAME::get)
                        .flatMap(row -> row.find("kernel_module"))
                        .isPresent();
    }

    /** Empty if the driver itself lists the GPU. */
    private static Optional<DriverRelease> nextListing(Gpu gpu, DriverRelease driver, Platform platform) {
        return oldest(gpu, listing -> next(listing, driver, platform));
    }

    /** The oldest answer among the GPU's models; empty if one of them has none. */
    private static Optional<DriverRelease> oldest(
            Gpu gpu, Function<List<DriverRelease>, Optional<DriverRelease>> answerOf) {
        Optional<DriverRelease> oldest = Optional.empty();
        for (List<DriverRelease> listing : listings(gpu)) {
            Optional<DriverRelease> answer = answerOf.apply(listing);
            if (answer.isEmpty()) {
                return answer;
            }
            oldest = oldest.isEmpty() || answer.get().isBelow(oldest.get()) ? answer : oldest;
        }
        return oldest;
    }

    /** The first release of a listing in the driver's branch or a later one. */
    private static Optional<DriverRelease> firstFrom(List<DriverRelease> listing, DriverRelease driver) {
        for (DriverRelease first : listing) {
            if (first.series() >= driver.series()) {
                return Optional.of(first);
            }
        }
        return Optional.empty();
    }

    private static Optional<DriverRelease> next(List<DriverRelease> listing, DriverRelease driver, Platform platform) {
        // Windows, and so WSL, numbers the releases of a branch apart from Linux.
        if (platform.isWindows() || Drivers.systemOf(driver).equals(Optional.of(Platform.Os.WINDOWS))) {
            return listing.stream()
                    .findFirst()
                    .map(first -> DriverRelease.ofBranch(first.series()))
                    .filter(driver::precedes);
        }
        return firstFrom(listing, driver).filter(driver::precedes);
    }

    /** The first release in each branch, for each model that the GPU can be: a bare capability can be any of its own. */
    private static List<List<DriverRelease>> listings(Gpu gpu) {
        return LISTINGS.computeIfAbsent(
                GpuNames.modelsOf(gpu),
                names -> names.stream()
                        .map(name -> Optional.ofNullable(BY_NAME.get(name))
                                .map(row -> row.words("listed_from"))
                                .orElse(List.of()))
                        .distinct()
                        .map(releases ->
                                releases.stream().map(DriverRelease::parse).toList())
                        .toList());
    }
}
