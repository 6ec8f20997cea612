package dev.cudafit.read.binary;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.model.code.EmbeddedRuntime;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds a copy of cudart in a file, and its version. There is no version string, so this is a heuristic: see
 * docs/formats.md.
 */
final class CudartScan {
    /** It survives stripping and garbage collection of sections. */
    private static final Needles MESSAGE = new Needles("CUDA driver version is insufficient for CUDA runtime version");

    private static final int WINDOW = 128 << 10;
    private static final int OVERLAP = 16;

    private CudartScan() {}

    static Optional<EmbeddedRuntime> find(HostCode host) throws IOException {
        for (HostCode.Section section : host.sections()) {
            if (section.bytes().size() >= MESSAGE.longest && section.isConstants() && hasMessage(section.bytes())) {
                return Optional.of(new EmbeddedRuntime(version(host)));
            }
        }
        return Optional.empty();
    }

    /** nvcc links cudart last, so the end of the section comes first. */
    private static boolean hasMessage(Bytes section) throws IOException {
        Bytes tail = section.from(Math.max(0, section.size() - WINDOW), "a section");
        return new ByteSearch(tail, MESSAGE).next(0).isPresent()
                || (tail.size() < section.size()
                        && new ByteSearch(section, MESSAGE).next(0).isPresent());
    }

    /** cudart stores its version through a pointer in two functions; Windows builds may keep only one. */
    static Optional<CudaVersion> version(HostCode host) throws IOException {
        List<CudaVersion> seen = new ArrayList<>();
        StoredConstants constants = new StoredConstants(host.platform());
        for (HostCode.Section section : host.sections()) {
            long end = section.isCode() ? section.bytes().size() : 0;
            while (end > 0) {
                long start = Math.max(0, end - WINDOW) & ~3L;
                ByteBuffer code = section.bytes().borrow(start, (int) (end - start) + OVERLAP);
                for (CudaVersion version : constants.versions(code, (int) (end - start))) {
                    if (seen.contains(version)) {
                        return Optional.of(version);
                    }
                    seen.add(version);
                }
                end = start;
            }
        }
        return seen.size() == 1 ? Optional.of(seen.get(0)) : Optional.empty();
    }
}
