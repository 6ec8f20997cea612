/** Learns the facts of a machine from its files. It changes nothing, and runs nothing but nvidia-smi. */
@NullMarked
package dev.cudafit.survey;

import org.jspecify.annotations.NullMarked;
