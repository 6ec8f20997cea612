/** The Java agent. It has no Java API. */
@NullMarked
package dev.cudafit.agent;

import org.jspecify.annotations.NullMarked;
