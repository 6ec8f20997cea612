/** Facts about CUDA releases, drivers, GPUs and libraries, read from data files that name their sources. */
@NullMarked
package dev.cudafit.catalog;

import org.jspecify.annotations.NullMarked;
