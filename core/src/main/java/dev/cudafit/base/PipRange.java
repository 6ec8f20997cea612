package dev.cudafit.base;

import static java.util.Comparator.naturalOrder;
import static java.util.function.Predicate.not;

import dev.cudafit.result.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A version specifier of PEP 440, such as {@code >=12.9.2,<13}. One with no clauses allows every version. */
public record PipRange(String text, List<Clause> clauses) {
    public static final PipRange ANY = new PipRange("", List.of());

    private static final Pattern NOISE = Pattern.compile("[\\s()]");
    private static final Pattern CLAUSE = Pattern.compile("(===?|!=|~=|[<>]=?)(.+?)(\\.\\*)?");

    /** {@code isPrefix} is true for a bound that ends in ".*". */
    public record Clause(String operator, PackageVersion bound, boolean isPrefix) {
        private static Optional<Clause> read(String text) {
            Matcher clause = CLAUSE.matcher(text);
            if (!clause.matches()) {
                return Optional.empty();
            }
            return PackageVersion.tryParse(clause.group(2))
                    .map(bound -> new Clause(clause.group(1), bound, clause.group(3) != null));
        }

        private boolean allows(PackageVersion installed) {
            // A local label counts only where the bound has one too, or must be the same to the letter.
            PackageVersion version =
                    bound.local().isEmpty() && !operator.equals("===") ? installed.withoutLocal() : installed;
            int order = version.compareTo(bound);
            boolean isSame = isPrefix ? startsLike(version, bound.release().size()) : order == 0;
            boolean isOfBound = version.hasReleaseOf(bound);
            return switch (operator) {
                case ">=" -> order >= 0;
                case "<=" -> order <= 0;
                case ">" ->
                    order > 0
                            && !(isOfBound
                                    && version.pre().equals(bound.pre())
                                    && version.post().isPresent()
                                    && bound.post().isEmpty()
                                    && bound.dev().isEmpty());
                case "<" ->
                    order < 0
                            && !(isOfBound
                                    && version.isPreRelease()
                                    && !bound.isPreRelease()
                                    && (bound.post().isEmpty() || version.post().equals(bound.post())));
                case "!=" -> !isSame;
                case "~=" -> order >= 0 && startsLike(version, bound.release().size() - 1);
                case "===" -> version.equals(bound);
                default -> isSame;
            };
        }

        private boolean startsLike(PackageVersion version, int parts) {
            return version.epoch() == bound.epoch()
                    && IntStream.range(0, parts).allMatch(i -> version.part(i) == bound.part(i));
        }
    }

    /** For a range that was stored. A bound that is no version of PEP 440 stays in the text, and limits nothing. */
    public static PipRange parse(String text) {
        List<String> parts = partsOf(text);
        if (!parts.stream().allMatch(CLAUSE.asMatchPredicate())) {
            throw new BadInputException("'" + text + "' is not a range of versions");
        }
        return readableOf(parts);
    }

    public static Optional<PipRange> tryParse(String text) {
        List<String> parts = partsOf(text);
        return Optional.of(readableOf(parts)).filter(range -> range.clauses.size() == parts.size());
    }

    private static PipRange readableOf(List<String> parts) {
        List<Clause> clauses = new ArrayList<>();
        parts.forEach(part -> Clause.read(part).ifPresent(clauses::add));
        return new PipRange(String.join(",", parts), List.copyOf(clauses));
    }

    private static List<String> partsOf(String text) {
        return Stream.of(NOISE.matcher(text).replaceAll("").split(",", -1))
                .filter(not(String::isEmpty))
                .toList();
    }

    /** As for a package that is installed: a pre-release counts like any other version. */
    public boolean allows(PackageVersion version) {
        return clauses.stream().allMatch(clause -> clause.allows(version));
    }

    /** A version that is not of PEP 440 cannot be compared, and is allowed. */
    public boolean allows(String version) {
        return PackageVersion.tryParse(version).map(this::allows).orElse(true);
    }

    /** The highest of its lower bounds. */
    public Optional<PackageVersion> lowest() {
        return clauses.stream()
                .filter(clause -> clause.operator().matches("[>=~].*"))
                .map(Clause::bound)
                .max(naturalOrder());
    }

    /** That of its lower bound. */
    public Optional<Integer> major() {
        return lowest().map(bound -> (int) bound.part(0));
    }

    @Override
    public String toString() {
        return text;
    }
}
