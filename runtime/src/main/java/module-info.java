import org.jspecify.annotations.NullMarked;

/** Checks CUDA libraries before it loads them. */
@NullMarked
@SuppressWarnings("module") // The driver module is built after this one.
module dev.cudafit.runtime {
    requires transitive dev.cudafit;

    exports dev.cudafit.runtime;
    exports dev.cudafit.runtime.spi to
            dev.cudafit.driver;

    uses dev.cudafit.runtime.spi.NativeLoader;
}
