package dev.cudafit.catalog;

import java.util.List;

/**
 * One of NVIDIA's libraries.
 *
 * @param packageName shared by the libraries that are released together, such as cublas and cublasLt
 * @param toolkitOfSoname {@code =} if the SONAME's number is the toolkit's, else pairs such as {@code 11:12.0}
 */
public record Library(String name, String packageName, Role role, List<String> toolkitOfSoname) {
    /** What a library does, which decides the rules that apply to it. */
    public enum Role {
        /** Comes with the driver, and belongs to no toolkit. */
        DRIVER,
        /** cudart. */
        RUNTIME,
        /** A compiler, linker or profiler. Any GPU code in it is data, not kernels to launch. */
        TOOL,
        /** Launches kernels, which it picks for each GPU. */
        KERNELS
    }

    public boolean isNumberedLikeToolkit() {
        return toolkitOfSoname.contains("=");
    }
}
