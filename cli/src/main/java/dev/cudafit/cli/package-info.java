/** The {@code cudafit} command: a thin layer over the library. It is not Java API. */
@NullMarked
package dev.cudafit.cli;

import org.jspecify.annotations.NullMarked;
