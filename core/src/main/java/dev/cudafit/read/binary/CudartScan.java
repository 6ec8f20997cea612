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

    /** Where the search of a file's code begins. */
    private enum End {
        FRONT,
        BACK
    }

    private CudartScan() {}

    static Optional<EmbeddedRuntime> find(HostCode host) throws IOException {
        for (HostCode.Section section : host.sections()) {
            Bytes constants = section.bytes();
            if (constants.size() < MESSAGE.longest || !section.isConstants()) {
                continue;
            }
            // nvcc links cudart last, so the end of the section comes first.
            Bytes tail = constants.from(Math.max(0, constants.size() - WINDOW), "a section");
            if (messageIn(tail).isPresent()) {
                return Optional.of(new EmbeddedRuntime(version(host)));
            }
            Optional<Long> offset = tail.size() < constants.size() ? messageIn(constants) : Optional.empty();
            if (offset.isPresent()) {
                // A linker keeps its inputs in the same order in every section, so the code is at the same end.
                End end = offset.get() < constants.size() / 2 ? End.FRONT : End.BACK;
                return Optional.of(new EmbeddedRuntime(version(host, end)));
            }
        }
        return Optional.empty();
    }

    private static Optional<Long> messageIn(Bytes constants) throws IOException {
        return new ByteSearch(constants, MESSAGE).next(0).map(ByteSearch.Hit::offset);
    }

    static Optional<CudaVersion> version(HostCode host) throws IOException {
        return version(host, End.BACK);
    }

    /** cudart stores its version through a pointer in two functions; Windows builds may keep only one. */
    private static Optional<CudaVersion> version(HostCode host, End first) throws IOException {
        List<CudaVersion> seen = new ArrayList<>();
        StoredConstants constants = new StoredConstants(host.platform());
        for (HostCode.Section section : host.sections()) {
            long windows = section.isCode() ? (section.bytes().size() + WINDOW - 1) / WINDOW : 0;
            for (long index = 0; index < windows; index++) {
                long start = (first == End.FRONT ? index : windows - 1 - index) * WINDOW;
                ByteBuffer code = section.bytes().borrow(start, WINDOW + OVERLAP);
                for (CudaVersion version : constants.versions(code, Math.min(WINDOW, code.limit()))) {
                    if (seen.contains(version)) {
                        return Optional.of(version);
                    }
                    seen.add(version);
                }
            }
        }
        return seen.size() == 1 ? Optional.of(seen.get(0)) : Optional.empty();
    }
}
