package dev.cudafit.catalog;

import dev.cudafit.base.Capability;
import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Platform;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** What is known of each compute capability. */
public final class Architectures {
    private static final NavigableMap<Capability, Architecture> ALL = new TreeMap<>();

    static {
        for (Table.Row row : Table.read("capabilities")) {
            Capability capability = Capability.parse(row.get("capability"));
            ALL.put(
                    capability,
                    new Architecture(
                            capability,
                            row.get("architecture"),
                            row.find("example"),
                            row.find("first_branch").map(DriverRelease::parse),
                            row.find("last_branch").map(DriverRelease::parse),
                            row.constant("older_cubins", OlderCubins.class),
                            row.find("kernel_module").isPresent()));
        }
    }

    private Architectures() {}

    /** Whether a GPU runs cubins for lower capabilities of its own major. */
    public enum OlderCubins {
        RUN,
        UNGUARANTEED,
        UNKNOWN
    }

    /**
     * One compute capability.
     *
     * @param example a well-known GPU, for the capabilities that tables show
     * @param lastBranch empty while new drivers still support it
     */
    public record Architecture(
            Capability capability,
            String name,
            Optional<String> example,
            Optional<DriverRelease> firstBranch,
            Optional<DriverRelease> lastBranch,
            OlderCubins olderCubins,
            boolean needsOpenModule) {
        public boolean isDroppedBy(DriverRelease driver) {
            return lastBranch
                    .filter(last -> Drivers.support(driver).branch() > last.series())
                    .isPresent();
        }
    }

    public static Optional<Architecture> of(Capability capability) {
        return Optional.ofNullable(ALL.get(capability));
    }

    /** The capabilities that a table of GPUs shows, oldest first. */
    public static List<Architecture> common() {
        return ALL.values().stream().filter(row -> row.example().isPresent()).toList();
    }

    /** The same, without those whose GPUs come only with another processor. */
    public static List<Architecture> commonOn(Platform platform) {
        return common().stream()
                .filter(row -> platform.cpu() == Platform.Cpu.AARCH64 || !GpuNames.allHaveArmHost(row.capability()))
                .toList();
    }
}
