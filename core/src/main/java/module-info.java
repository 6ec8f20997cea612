import org.jspecify.annotations.NullMarked;

/** Reads CUDA binaries and judges them. Only the packages exported to everyone are API. */
@NullMarked
@SuppressWarnings("module") // The modules that the qualified exports name are built after this one.
module dev.cudafit {
    requires transitive org.jspecify;
    requires tools.jackson.core;
    requires tools.jackson.jr.ob;

    exports dev.cudafit;
    exports dev.cudafit.result;
    exports dev.cudafit.model to
            dev.cudafit.cli;
    exports dev.cudafit.scan to
            dev.cudafit.cli;
    exports dev.cudafit.report to
            dev.cudafit.cli;
}
