/** Small programs that use cudafit. */
@NullMarked
package dev.cudafit.examples;

import org.jspecify.annotations.NullMarked;
