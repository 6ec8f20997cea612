/** Chooses a set of components that belong together. */
@NullMarked
package dev.cudafit.resolve;

import org.jspecify.annotations.NullMarked;
