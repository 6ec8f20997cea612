package dev.cudafit.catalog;

import static java.util.stream.Collectors.toMap;

import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.DriverRelease;
import java.util.List;
import java.util.Map;

/** Which cuda-compat packages work over which kernel driver branches. */
public final class ForwardCompatibility {
    private static final Map<CudaVersion, List<String>> BRANCHES = Table.read("forward-compatibility").stream()
            .collect(toMap(row -> CudaVersion.parse(row.get("compat_package")), row -> row.words("works_over")));

    private ForwardCompatibility() {}

    /** False means that NVIDIA's table does not list the pair, not that it fails. */
    public static boolean isListed(DriverRelease compat, DriverRelease kernel) {
        Drivers.Support support = Drivers.support(compat);
        return !support.isLowerBound()
                && BRANCHES.getOrDefault(support.highestCuda(), List.of()).contains(String.valueOf(kernel.series()));
    }
}
