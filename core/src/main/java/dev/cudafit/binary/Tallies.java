package dev.cudafit.binary;

import dev.cudafit.facts.Container;
import dev.cudafit.facts.Tally;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts containers by shape as they are read, so that memory does not grow with their number. */
final class Tallies {
    private final Map<Container, Integer> counts = new LinkedHashMap<>();

    void add(Container container) throws MalformedException {
        counts.merge(container, 1, Integer::sum);
        if (counts.size() > Limits.CONTAINER_SHAPES) {
            throw MalformedException.corrupt("it has more than " + Limits.CONTAINER_SHAPES + " kinds of fatbin");
        }
    }

    List<Tally> toList() {
        return Tally.of(counts);
    }
}
