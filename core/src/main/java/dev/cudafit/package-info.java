/** cudafit's API. Start at {@link dev.cudafit.CudaFit}. */
@NullMarked
package dev.cudafit;

import org.jspecify.annotations.NullMarked;
