package dev.cudafit.machine;

import dev.cudafit.facts.Binary;
import dev.cudafit.model.FilePath;
import dev.cudafit.model.Version;
import java.util.Optional;

/**
 * A Python framework's GPU build.
 *
 * @param library the file that holds its kernels
 * @param binary its facts, without symbols; empty if it could not be read
 */
public record Framework(
        String name, Optional<Version> version, FilePath sitePackages, FilePath library, Optional<Binary> binary) {
    @Override
    public String toString() {
        return name + version.map(known -> " " + known).orElse("");
    }
}
