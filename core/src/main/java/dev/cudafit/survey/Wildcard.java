package dev.cudafit.survey;

import static java.util.Comparator.reverseOrder;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Matches file names against a pattern in which "*" stands for any text. */
final class Wildcard {
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private Wildcard() {}

    /** The newest first: cuda-12.10 comes before cuda-12.9. */
    static List<String> matches(String pattern, List<String> names, boolean ignoresCase) {
        Pattern expression = Pattern.compile(
                Pattern.quote(pattern).replace("*", "\\E.*\\Q"), ignoresCase ? Pattern.CASE_INSENSITIVE : 0);
        int fixed = pattern.indexOf('*');
        return names.stream()
                .filter(name -> name.regionMatches(ignoresCase, 0, pattern, 0, fixed)
                        && expression.matcher(name).matches())
                .map(name -> Map.entry(padded(name), name))
                .sorted(Map.Entry.comparingByKey(reverseOrder()))
                .map(Map.Entry::getValue)
                .toList();
    }

    private static String padded(String name) {
        return DIGITS.matcher(name)
                .replaceAll(digits -> "0".repeat(Math.max(0, 10 - digits.group().length())) + digits.group());
    }
}
