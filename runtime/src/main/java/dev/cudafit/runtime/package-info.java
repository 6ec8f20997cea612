/** Loads CUDA libraries safely. Start at {@link dev.cudafit.runtime.GuardRails}. */
@NullMarked
package dev.cudafit.runtime;

import org.jspecify.annotations.NullMarked;
