package dev.cudafit.rules;

import static java.util.stream.Collectors.toSet;

import dev.cudafit.catalog.Library;
import dev.cudafit.catalog.LibraryName;
import dev.cudafit.predict.CudaFile;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lists the CUDA libraries that files need and do not bring with them. */
final class Requirements {
    private Requirements() {}

    static List<Checked.Requirement> of(List<CudaFile> files, List<CudaFile> bundled) {
        Set<String> supplied = bundled.stream()
                .flatMap(file -> Stream.concat(Stream.of(file.name()), file.binary().linkage().soname().stream()))
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(toSet());
        Map<String, Checked.Requirement> needed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (CudaFile file : files) {
            for (LibraryName name : file.libraries()) {
                if (name.library().role() != Library.Role.DRIVER
                        && !supplied.contains(name.fileName().toLowerCase(Locale.ROOT))) {
                    needed.merge(
                            name.fileName(),
                            new Checked.Requirement(name.fileName(), file.optionalFor()),
                            (first, next) -> next.onlyFor().isEmpty() ? next : first);
                }
            }
        }
        return List.copyOf(needed.values());
    }
}
