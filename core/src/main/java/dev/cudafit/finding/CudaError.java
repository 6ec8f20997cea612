package dev.cudafit.finding;

/** The errors that cudafit predicts, by the runtime API's number and name. */
public enum CudaError {
    STUB_LIBRARY(34, "cudaErrorStubLibrary"),
    INSUFFICIENT_DRIVER(35, "cudaErrorInsufficientDriver"),
    NO_DEVICE(100, "cudaErrorNoDevice"),
    INVALID_DEVICE(101, "cudaErrorInvalidDevice"),
    INVALID_KERNEL_IMAGE(200, "cudaErrorInvalidKernelImage"),
    NO_KERNEL_IMAGE(209, "cudaErrorNoKernelImageForDevice"),
    INVALID_PTX(218, "cudaErrorInvalidPtx"),
    UNSUPPORTED_PTX_VERSION(222, "cudaErrorUnsupportedPtxVersion"),
    JIT_DISABLED(223, "cudaErrorJitCompilationDisabled"),
    SYMBOL_NOT_FOUND(500, "cudaErrorSymbolNotFound"),
    SYSTEM_NOT_READY(802, "cudaErrorSystemNotReady"),
    SYSTEM_DRIVER_MISMATCH(803, "cudaErrorSystemDriverMismatch"),
    COMPAT_NOT_SUPPORTED(804, "cudaErrorCompatNotSupportedOnDevice");

    private final int number;
    private final String symbol;

    CudaError(int number, String symbol) {
        this.number = number;
        this.symbol = symbol;
    }

    public int number() {
        return number;
    }

    @Override
    public String toString() {
        return "CUDA error " + number + ", " + symbol;
    }
}
