/** All of cudafit that calls native code. It is found as a service, and has no API of its own. */
@NullMarked
package dev.cudafit.driver;

import org.jspecify.annotations.NullMarked;
