package dev.cudafit.catalog;

import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.Version;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A file name that belongs to one of NVIDIA's libraries.
 *
 * @param suffix the numbers in the name: 11.0 for {@code libcudart.so.11.0}, 120.0 for {@code nvrtc64_120_0.dll}
 */
public record LibraryName(String fileName, Library library, Optional<Version> suffix) {
    /** The oldest toolkit that ships a file of this name. It is a lower bound: libcurand.so.10 is in CUDA 10 to 13. */
    public Optional<CudaVersion> oldestToolkit() {
        return suffix.flatMap(numbers -> library.isNumberedLikeToolkit() ? asToolkit(numbers) : lookUp(numbers));
    }

    public ComponentId id() {
        return ComponentId.library(library.name());
    }

    /** The one toolkit major that ships a file of this name, if there is only one. */
    public OptionalInt toolkitMajor() {
        return oldestToolkit().filter(any -> library.isNumberedLikeToolkit()).stream()
                .mapToInt(CudaVersion::major)
                .findFirst();
    }

    public boolean canBeFrom(int major) {
        return toolkitMajor().orElse(major) == major
                && oldestToolkit().map(oldest -> oldest.major() <= major).orElse(true);
    }

    private static Optional<CudaVersion> asToolkit(Version numbers) {
        int first = numbers.part(0);
        if (first < 50) {
            return Optional.of(new CudaVersion(first, numbers.parts().size() == 2 ? numbers.part(1) : 0));
        }
        // CUPTI's files are named after a year.
        return first < 1000 ? Optional.of(CudaVersion.ofTenths(first)) : Optional.empty();
    }

    private Optional<CudaVersion> lookUp(Version numbers) {
        String prefix = numbers.part(0) + ":";
        return library.toolkitOfSoname().stream()
                .filter(pair -> pair.startsWith(prefix))
                .map(pair -> CudaVersion.parse(pair.substring(prefix.length())))
                .findFirst();
    }
}
