package dev.cudafit.result;

/** What led a search to a component. The constants are in search order; later releases may add more. */
public enum FoundVia {
    /** It is already mapped into this process. */
    ALREADY_LOADED("already-loaded"),
    /** A pin names it. */
    PIN("pin"),
    /** It is in a folder that the caller added. */
    EXPLICIT("explicit"),
    /** It is in a wheel of the active Python environment. */
    SITE_PACKAGES("site-packages"),
    /** It is in the active conda or pixi prefix. */
    CONDA("conda"),
    /** It is below {@code CUDNN_PATH}. */
    CUDNN_PATH("CUDNN_PATH"),
    /** It is below {@code NCCL_HOME}. */
    NCCL_HOME("NCCL_HOME"),
    /** It is below {@code CUDA_PATH}. */
    CUDA_PATH("CUDA_PATH"),
    /** It is below {@code CUDA_HOME}. */
    CUDA_HOME("CUDA_HOME"),
    /** It is on {@code LD_LIBRARY_PATH}, or on Windows a DLL on {@code PATH}. */
    LIBRARY_PATH("library-path"),
    /** The operating system's loader finds it by itself. */
    LOADER("loader"),
    /** It is on {@code PATH}. */
    PATH("PATH"),
    /** It is in the installation of a component that the loader or {@code PATH} finds. */
    TOOLKIT_ROOT("toolkit-root"),
    /** It is in a wheel of the user's or the system's Python. */
    SYSTEM_PYTHON("system-python"),
    /** It is in a folder where installers put it. */
    STANDARD_FOLDER("standard-folder"),
    /** JavaCPP or DJL unpacked it into its cache. */
    JVM_CACHE("jvm-cache");

    private final String key;

    FoundVia(String key) {
        this.key = key;
    }

    /** Returns the name used in JSON and text, such as {@code "site-packages"}. */
    public String key() {
        return key;
    }
}
