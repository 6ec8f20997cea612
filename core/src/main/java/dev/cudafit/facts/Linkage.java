package dev.cudafit.facts;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a file asks of the loader.
 *
 * @param needed in the file's order
 * @param delayed DLLs that Windows loads at the first call
 * @param interpreter the loader that an ELF program names
 * @param skipsDefaultFolders the file was linked with {@code -z nodefaultlib}
 * @param wantsExecutableStack it says so, or is for x86-64 and says nothing
 */
public record Linkage(
        Optional<String> soname,
        List<String> needed,
        List<String> delayed,
        List<String> rpath,
        List<String> runpath,
        Optional<String> interpreter,
        boolean skipsDefaultFolders,
        boolean wantsExecutableStack) {
    public static final Linkage NONE =
            new Linkage(Optional.empty(), List.of(), List.of(), List.of(), List.of(), Optional.empty(), false, false);

    public List<String> allNeeded() {
        return Stream.concat(needed.stream(), delayed.stream()).distinct().toList();
    }
}
