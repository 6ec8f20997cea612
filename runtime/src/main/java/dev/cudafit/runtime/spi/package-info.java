/** What the driver module supplies to the runtime. It is not API. */
@NullMarked
package dev.cudafit.runtime.spi;

import org.jspecify.annotations.NullMarked;
