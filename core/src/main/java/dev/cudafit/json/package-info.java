/** Reads and writes JSON, and maps records to it. */
@NullMarked
package dev.cudafit.json;

import org.jspecify.annotations.NullMarked;
