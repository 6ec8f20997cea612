package dev.cudafit.examples;

import dev.cudafit.result.Artifact;
import dev.cudafit.result.CudaComponent;
import dev.cudafit.runtime.GuardRails;
import dev.cudafit.runtime.LoadedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/** Compiles a kernel to LTO IR with nvrtc and links it with nvJitLink, under guard rails. It needs no GPU. */
public final class CompileAndLink {
    private static final String KERNEL = """
            #include <cuda_fp16.h>
            extern "C" __global__ void twice(__half *x) { *x = __hadd(*x, *x); }
            """;
    private static final int INPUT_LTOIR = 3;

    private CompileAndLink() {}

    public static void main(String[] arguments) {
        // Each later search takes a copy that suits these declarations and what was found before.
        GuardRails rails = GuardRails.processWide()
                .declarePipeline("nvrtc", "nvJitLink", Artifact.LTOIR)
                .declareInclude("cuda_fp16.h");
        CudaComponent headers = rails.headers("cudart");
        LoadedLibrary nvrtc = rails.load("nvrtc");
        LoadedLibrary linker = rails.load("nvJitLink");

        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ltoIr = compile(new Functions(nvrtc, arena), headers.path());
            System.out.println(nvrtc + " made " + ltoIr.byteSize() + " bytes of LTO IR");
            System.out.println(linker + " made a cubin of " + link(new Functions(linker, arena), ltoIr) + " bytes");
        }
    }

    private static MemorySegment compile(Functions nvrtc, Path include) {
        MemorySegment program = nvrtc.result(out ->
                nvrtc.call("nvrtcCreateProgram", out, KERNEL, "twice.cu", 0, MemorySegment.NULL, MemorySegment.NULL));
        nvrtc.call("nvrtcCompileProgram", program, 3, List.of("-dlto", "-arch=sm_80", "-I" + include));
        MemorySegment ltoIr = nvrtc.arena()
                .allocate(nvrtc.result(out -> nvrtc.call("nvrtcGetLTOIRSize", program, out))
                        .address());
        nvrtc.call("nvrtcGetLTOIR", program, ltoIr);
        return ltoIr;
    }

    /** The names without a version exist from nvJitLink 12.3. */
    private static long link(Functions linker, MemorySegment ltoIr) {
        MemorySegment link =
                linker.result(out -> linker.call("nvJitLinkCreate", out, 2, List.of("-lto", "-arch=sm_80")));
        linker.call("nvJitLinkAddData", link, INPUT_LTOIR, ltoIr, ltoIr.byteSize(), "twice");
        linker.call("nvJitLinkComplete", link);
        return linker.result(out -> linker.call("nvJitLinkGetLinkedCubinSize", link, out))
                .address();
    }
}
