package dev.cudafit.catalog;

import static java.util.function.Predicate.not;

import java.util.List;
import java.util.Optional;

/**
 * A JVM library that looks for CUDA by itself.
 *
 * @param marker a class that shows it on the class path
 * @param opens libraries that it opens by name
 * @param pathOf the library whose path its property takes; empty if it takes a folder of links
 */
public record JvmConsumer(
        String name, String marker, List<ComponentId> opens, String property, Optional<ComponentId> pathOf) {
    public static List<JvmConsumer> all() {
        return Table.read("jvm-consumers").stream()
                .map(row -> new JvmConsumer(
                        row.get("name"),
                        row.get("marker"),
                        row.words("opens").stream().map(ComponentId::library).toList(),
                        row.get("property"),
                        row.find("value").filter(not("links"::equals)).map(ComponentId::library)))
                .toList();
    }
}
