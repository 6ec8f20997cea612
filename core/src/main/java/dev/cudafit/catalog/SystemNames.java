package dev.cudafit.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.regex.Pattern;

/** Names that the system or the hosting runtime supplies. */
public enum SystemNames {
    /** The C and C++ runtimes of Linux. */
    BASE_LIBRARY,
    WINDOWS_LIBRARY,
    /** Windows resolves it without a file. */
    API_SET,
    /** Windows takes it only from System32. */
    KNOWN_DLL,
    /** In the process already. */
    HOST_LIBRARY,
    /** Exported by the interpreter or virtual machine that loads an extension. */
    HOST_SYMBOL;

    private static final Map<SystemNames, Pattern> PATTERNS = Table.read("system-names").stream()
            .collect(toMap(row -> row.constant("is", SystemNames.class), row -> Pattern.compile(row.get("pattern"))));

    public boolean has(String name) {
        return requireNonNull(PATTERNS.get(this)).matcher(name).matches();
    }
}
