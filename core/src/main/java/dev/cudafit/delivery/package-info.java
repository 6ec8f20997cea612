/** Makes a program that knows nothing of cudafit use a chosen set. */
@NullMarked
package dev.cudafit.delivery;

import org.jspecify.annotations.NullMarked;
