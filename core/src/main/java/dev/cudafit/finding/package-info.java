/** How a conclusion is written down: its code, evidence and fixes. */
@NullMarked
package dev.cudafit.finding;

import org.jspecify.annotations.NullMarked;
