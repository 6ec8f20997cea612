/** What every answer is made of: verdicts, questions and findings. */
@NullMarked
package dev.cudafit.result;

import org.jspecify.annotations.NullMarked;
