import org.jspecify.annotations.NullMarked;

/** Lets cudafit read lock and requirements files. It exports no Java API. */
@NullMarked
module dev.cudafit.locks {
    requires dev.cudafit;
    requires org.snakeyaml.engine;
    requires tools.jackson.core;
    requires tools.jackson.dataformat.toml;

    provides dev.cudafit.read.files.LockReader with
            dev.cudafit.locks.LockFormats;
}
