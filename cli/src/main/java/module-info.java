import org.jspecify.annotations.NullMarked;

/** The {@code cudafit} command. It exports no Java API. */
@NullMarked
module dev.cudafit.cli {
    requires dev.cudafit;
    requires org.apache.commons.cli;
}
