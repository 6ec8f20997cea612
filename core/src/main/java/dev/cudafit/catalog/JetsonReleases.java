package dev.cudafit.catalog;

import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.Version;
import java.util.Optional;

/** Jetson Linux has its own numbers, and its driver comes with it. */
public final class JetsonReleases {
    private JetsonReleases() {}

    public static Optional<CudaVersion> cudaOf(Version release) {
        return Table.read("jetson-releases").stream()
                .filter(row -> release.isAtLeast(Version.parse(row.get("release"))))
                .reduce((older, newer) -> newer)
                .map(row -> CudaVersion.parse(row.get("cuda")));
    }
}
