package dev.cudafit.runtime;

import static java.util.function.Predicate.not;

import dev.cudafit.model.Words;
import dev.cudafit.result.BadInputException;
import dev.cudafit.result.Verdict;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What guard rails do about a finding. A mode never changes a verdict or its text, only what happens next. */
public enum Mode {
    /** No checks: the first match is used. */
    OFF,
    /** Warns of everything that is not compatible. */
    WARNING_ONLY,
    /** Throws for what is incompatible, warns of what is unsupported, and goes on with the unknown. The default. */
    PROVEN_ONLY,
    /** Throws for what is incompatible or unsupported, and goes on with the unknown. */
    BEST_EFFORT,
    /** Throws for everything that is not compatible. */
    STRICT;

    private static final String PROPERTY = "cudafit.guardRails";
    private static final String VARIABLE = "CUDA_PATHFINDER_COMPATIBILITY_GUARD_RAILS";

    /**
     * Returns the mode that the system property {@code cudafit.guardRails} names, else the variable
     * {@code CUDA_PATHFINDER_COMPATIBILITY_GUARD_RAILS}, else the default.
     *
     * @throws BadInputException if the setting is not a mode's name
     */
    public static Mode configured() {
        return read(PROPERTY, System.getProperty(PROPERTY))
                .or(() -> read(VARIABLE, System.getenv(VARIABLE)))
                .orElse(PROVEN_ONLY);
    }

    static Optional<Mode> read(String setting, @Nullable String value) {
        return Optional.ofNullable(value)
                .filter(not(String::isBlank))
                .map(text -> Stream.of(values())
                        .filter(mode ->
                                mode.name().equalsIgnoreCase(text.strip().replace('-', '_')))
                        .findFirst()
                        .orElseThrow(() -> new BadInputException(setting + " is '" + text + "'; it must be "
                                + Words.list(
                                        Stream.of(values())
                                                .map(mode -> mode.name().toLowerCase(Locale.ROOT))
                                                .toList(),
                                        "or"))));
    }

    boolean refuses(Verdict verdict) {
        return switch (verdict) {
            case COMPATIBLE -> false;
            case INCOMPATIBLE -> compareTo(PROVEN_ONLY) >= 0;
            case UNSUPPORTED -> compareTo(BEST_EFFORT) >= 0;
            case UNKNOWN -> this == STRICT;
        };
    }

    boolean warnsOf(Verdict verdict) {
        return (this == WARNING_ONLY && verdict != Verdict.COMPATIBLE)
                || (this == PROVEN_ONLY && verdict == Verdict.UNSUPPORTED);
    }
}
