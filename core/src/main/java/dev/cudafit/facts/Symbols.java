package dev.cudafit.facts;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A file's dynamic symbols.
 *
 * @param imports those that must resolve; weak references are left out
 * @param exports {@code name}, or {@code name@version}
 * @param neededVersions for each library, the symbol versions that it must define
 */
public record Symbols(
        List<Import> imports,
        Set<String> exports,
        Map<String, List<String>> neededVersions,
        Set<String> definedVersions) {
    /**
     * One reference to a symbol.
     *
     * @param library the library that the linker saw it in; ELF records this only for versioned symbols
     */
    public record Import(String name, Optional<String> version, Optional<String> library) {
        @Override
        public String toString() {
            return name + version.map(known -> "@" + known).orElse("");
        }
    }
}
