package dev.cudafit.rules;

import dev.cudafit.facts.GpuSetup;
import dev.cudafit.finding.Findings;
import dev.cudafit.result.Verdict;
import dev.cudafit.search.Selection;
import java.util.List;
import java.util.Optional;

/**
 * All that {@code doctor} concluded.
 *
 * @param layers from the application's libraries down to the GPU
 */
public record Diagnosis(GpuSetup setup, DriverStack stack, Selection selection, List<Layer> layers, Findings findings) {
    /**
     * One line of the stack.
     *
     * @param verdict empty if nothing is there
     */
    public record Layer(String name, String contents, String source, Optional<Verdict> verdict) {}
}
