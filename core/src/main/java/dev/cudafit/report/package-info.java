/** Writes findings and facts as text and JSON. */
@NullMarked
package dev.cudafit.report;

import org.jspecify.annotations.NullMarked;
