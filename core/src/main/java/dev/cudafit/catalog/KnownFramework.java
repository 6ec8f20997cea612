package dev.cudafit.catalog;

import java.util.List;

/**
 * A Python framework that brings GPU code of its own.
 *
 * @param distribution a pattern for the name of its wheel
 * @param files patterns for the library that holds its kernels, below site-packages
 */
public record KnownFramework(String name, String distribution, List<String> files) {
    public static List<KnownFramework> all() {
        return Table.read("frameworks").stream()
                .map(row -> new KnownFramework(row.get("name"), row.get("distribution"), row.words("files")))
                .toList();
    }
}
