package dev.cudafit.catalog;

import static java.util.Objects.requireNonNull;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Platform;
import dev.cudafit.base.PtxIsa;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What each driver branch supports. */
public final class Drivers {
    /** NVIDIA numbers branches in fives, and a Windows release stays below the next one. */
    private static final int BRANCH_WIDTH = 5;

    private static final NavigableMap<Integer, Support> BRANCHES = new TreeMap<>();
    private static final Map<Integer, Floor> MAJOR_FLOORS = new HashMap<>();

    static {
        for (Table.Row row : Table.read("driver-branches")) {
            int branch = Integer.parseInt(row.get("branch"));
            CudaVersion cuda = CudaVersion.parse(row.get("max_cuda"));
            BRANCHES.put(branch, new Support(branch, cuda, PtxIsa.parse(row.get("max_ptx_isa")), false));
        }
        for (Table.Row row : Table.read("minor-compatibility")) {
            MAJOR_FLOORS.put(
                    Integer.valueOf(row.get("toolkit_major")),
                    new Floor(DriverRelease.parse(row.get("linux")), DriverRelease.parse(row.get("windows"))));
        }
    }

    private record Floor(DriverRelease linux, DriverRelease windows) {}

    private Drivers() {}

    /**
     * The most that a driver can do.
     *
     * @param highestCuda what nvidia-smi prints as "CUDA Version"
     * @param isLowerBound the driver is newer than the catalog, and may do more than this
     */
    public record Support(int branch, CudaVersion highestCuda, PtxIsa highestIsa, boolean isLowerBound) {}

    /** A release older than the catalog gets its oldest branch, which no supported toolkit runs on. */
    public static Support support(DriverRelease release) {
        Map.Entry<Integer, Support> floor =
                BRANCHES.floorEntry(asDesktop(release).series());
        Support known =
                requireNonNull(floor == null ? BRANCHES.firstEntry() : floor).getValue();
        boolean isNewer = release.series() >= BRANCHES.lastKey() + BRANCH_WIDTH;
        return isNewer ? new Support(release.series(), known.highestCuda(), known.highestIsa(), true) : known;
    }

    /** A Jetson's driver can do what the branch of its CUDA version can. Any other release stands for itself. */
    public static DriverRelease asDesktop(DriverRelease release) {
        return JetsonReleases.of(release)
                .flatMap(JetsonReleases::cudaOf)
                .flatMap(Drivers::pairedWith)
                .orElse(release);
    }

    static Stream<CudaVersion> cudaVersions() {
        return BRANCHES.values().stream().map(Support::highestCuda);
    }

    public static int oldestBranch() {
        return BRANCHES.firstKey();
    }

    /** The oldest branch that supports all of {@code toolkit}, with no need for minor-version compatibility. */
    public static Optional<DriverRelease> pairedWith(CudaVersion toolkit) {
        return oldest(support -> support.highestCuda().isAtLeast(toolkit));
    }

    public static Optional<DriverRelease> oldestReading(PtxIsa isa) {
        return oldest(support -> support.highestIsa().isAtLeast(isa));
    }

    /** The oldest release on which every toolkit of a major runs. There is none before CUDA 11. */
    public static Optional<DriverRelease> floorOfMajor(int major, Platform platform) {
        return Optional.ofNullable(MAJOR_FLOORS.get(major))
                .map(floor -> platform.isWindows() ? floor.windows() : floor.linux());
    }

    /** The oldest release that starts a program built with {@code toolkit}. */
    public static Optional<DriverRelease> oldestRunning(CudaVersion toolkit, Platform platform) {
        return floorOfMajor(toolkit.major(), platform).or(() -> pairedWith(toolkit));
    }

    /** The oldest release that can unpack zstd-compressed GPU code. */
    public static DriverRelease oldestWithZstd() {
        return Compression.ZSTD_FLOOR;
    }

    /** The system that a release is for, where its number tells: some two-part numbers exist on both. */
    public static Optional<Platform.Os> systemOf(DriverRelease release) {
        if (JetsonReleases.of(release).isPresent()) {
            return Optional.of(Platform.Os.LINUX);
        }
        if (release.precision() != 2) {
            return release.precision() == 3 ? Optional.of(Platform.Os.LINUX) : Optional.empty();
        }
        Support support = support(release);
        boolean isPastItsBranch = release.series() != support.branch() && release.series() % BRANCH_WIDTH != 0;
        if (isPastItsBranch || isListed(release, "windows")) {
            return Optional.of(Platform.Os.WINDOWS);
        }
        return release.number().part(1) > 99 || isListed(release, "linux")
                ? Optional.of(Platform.Os.LINUX)
                : Optional.empty();
    }

    private static boolean isListed(DriverRelease release, String system) {
        return Table.read("toolkit-drivers").stream()
                .anyMatch(row -> row.find(system).equals(Optional.of(release.toString())));
    }

    private static Optional<DriverRelease> oldest(Predicate<Support> suffices) {
        for (Support support : BRANCHES.values()) {
            if (suffices.test(support)) {
                return Optional.of(DriverRelease.ofBranch(support.branch()));
            }
        }
        return Optional.empty();
    }

    private static final class Compression {
        static final DriverRelease ZSTD_FLOOR = Table.read("compression").stream()
                .filter(row -> row.get("compression").equals("zstd"))
                .map(row -> DriverRelease.parse(row.get("min_driver")))
                .findFirst()
                .orElseThrow();
    }
}
