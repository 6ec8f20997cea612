package dev.cudafit.task.check;

import dev.cudafit.catalog.Library;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.machine.DriverStack;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.predict.gpu.Coverage;
import dev.cudafit.predict.loader.LibrarySource;
import dev.cudafit.predict.loader.Located;
import java.io.IOException;
import java.util.Optional;

/** Decides which files are scanned whole for a machine, for GPU code outside the fatbin sections. */
public record ScanDepth(DriverStack stack) {
    /** A file is scanned whole before it is said to have no kernels, and one of NVIDIA's before it is said not to run. */
    public boolean needsWhole(NativeFile headers) {
        CudaFile file = CudaFile.of(headers);
        if (file.identity().isPresent() && !file.is(Library.Role.KERNELS)) {
            return false;
        }
        return !file.hasKernels()
                || (file.is(Library.Role.KERNELS)
                        && stack.gpus().stream()
                                .anyMatch(gpu -> Coverage.of(file, stack, gpu).nothingRuns()));
    }

    /** Drops what was scanned only for another machine's sake, so that a machine's verdict does not depend on its company. */
    NativeFile limit(NativeFile file) {
        Binary binary = file.binary();
        if (binary.platform().isEmpty()
                || binary.gpuCode().outsideSections().findAny().isEmpty()) {
            return file;
        }
        NativeFile headers = file.with(binary.with(binary.gpuCode().withElsewhere(Optional.empty())));
        return needsWhole(headers) ? file : headers;
    }

    LibrarySource limit(LibrarySource whole) {
        return new LibrarySource() {
            @Override
            public Optional<Located> locate(NativeFile file) {
                return whole.locate(file);
            }

            @Override
            public Optional<NativeFile> read(Located library, String input) throws IOException {
                return whole.read(library, input).map(ScanDepth.this::limit);
            }

            @Override
            public Machine ownSystem() {
                return whole.ownSystem();
            }
        };
    }
}
