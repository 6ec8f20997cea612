package dev.cudafit.catalog;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The natives that an archive holds but a program may never load. */
public final class OptionalNatives {
    private static final Map<Pattern, String> PURPOSES = new LinkedHashMap<>();

    static {
        for (Table.Row row : Table.read("optional-natives")) {
            PURPOSES.put(Pattern.compile(row.get("file")), row.get("loaded_only_for"));
        }
    }

    private OptionalNatives() {}

    /** What a program must use for the file to be loaded, if the file is optional. */
    public static Optional<String> purposeOf(String fileName) {
        return PURPOSES.entrySet().stream()
                .filter(entry -> entry.getKey().matcher(fileName).matches())
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
