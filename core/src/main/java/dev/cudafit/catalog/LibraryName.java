package dev.cudafit.catalog;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.Version;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A file name that belongs to one of NVIDIA's libraries.
 *
 * @param suffix the numbers in the name: 11.0 for {@code libcudart.so.11.0}, 120.0 for {@code nvrtc64_120_0.dll}
 */
public record LibraryName(String fileName, Library library, Optional<Version> suffix) {
    /** A DLL's 102 is CUDA 10.2. */
    private static final int FIRST_IN_TENTHS = 50;

    private static final int FIRST_WITH_LASTING_NAMES = 11;

    /** Up to 10.0, every library had its toolkit's minor in its name. */
    private static final CudaVersion FIRST_WITHOUT_MINOR = new CudaVersion(10, 1);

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

    /** Whether a toolkit has a file of this very name. The name of a separate release, such as cuDNN's, rules out none. */
    public boolean isShippedBy(CudaVersion toolkit) {
        if (suffix.isEmpty() || library.toolkitOfSoname().isEmpty()) {
            return true;
        }
        Version numbers = suffix.get();
        Optional<CudaVersion> spelt = asToolkit(numbers);
        if (spelt.isEmpty()) {
            return true;
        }
        boolean hasMinor = numbers.parts().size() == 2 || numbers.part(0) >= FIRST_IN_TENTHS;
        boolean isRenamed = library.renamedEachMinor()
                .map(range -> range.allows(spelt.get()))
                .orElse(spelt.get().major() < FIRST_WITH_LASTING_NAMES);
        if (hasMinor && isRenamed) {
            return toolkit.equals(spelt.get());
        }
        if (toolkit.isBelow(FIRST_WITHOUT_MINOR)) {
            return false;
        }
        if (library.isNumberedLikeToolkit()) {
            return toolkit.major() == spelt.get().major() && toolkit.isAtLeast(spelt.get());
        }
        return library.toolkitOfSoname().stream()
                .map(pair -> pair.split(":", 2))
                .filter(pair -> toolkit.isAtLeast(CudaVersion.parse(pair[1])))
                .reduce((older, newer) -> newer)
                .filter(pair -> Integer.parseInt(pair[0]) == numbers.part(0))
                .isPresent();
    }

    private static Optional<CudaVersion> asToolkit(Version numbers) {
        int first = numbers.part(0);
        if (first < FIRST_IN_TENTHS) {
            return Optional.of(new CudaVersion(first, numbers.parts().size() == 2 ? numbers.part(1) : 0));
        }
        // CUPTI's files are named after a year.
        return first < 1000 ? Optional.of(CudaVersion.ofTenths(first)) : Optional.empty();
    }

    private Optional<CudaVersion> lookUp(Version numbers) {
        String prefix = numbers.part(0) + ":";
        for (String pair : library.toolkitOfSoname()) {
            if (pair.startsWith(prefix)) {
                return Optional.of(CudaVersion.parse(pair.substring(prefix.length())));
            }
        }
        return Optional.empty();
    }
}
