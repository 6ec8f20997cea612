package dev.cudafit.base;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Small pieces of English that messages share. */
public final class Words {
    private Words() {}

    /** Writes "1 fatbin" or "2,782 fatbins". */
    public static String count(long number, String noun) {
        String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
        return number(number) + " " + (number == 1 ? noun : plural);
    }

    public static String number(long number) {
        // String.format would take milliseconds to start.
        StringBuilder text = new StringBuilder(Long.toString(number));
        for (int at = text.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }

    /** Writes "a", "a and b" or "a, b and c". */
    public static String list(Collection<?> items, String conjunction) {
        List<String> words = items.stream().map(String::valueOf).toList();
        if (words.size() < 2) {
            return String.join("", words);
        }
        int last = words.size() - 1;
        return String.join(", ", words.subList(0, last)) + " " + conjunction + " " + words.get(last);
    }

    /** Lists at most {@code most} items, and counts the rest. */
    public static String some(Collection<?> items, int most) {
        if (items.size() <= most) {
            return list(items, "and");
        }
        String shown = items.stream().limit(most).map(String::valueOf).collect(joining(", "));
        return shown + " and " + number(items.size() - most) + " more";
    }

    /** The candidate that is fewest edits from {@code word}, if it is near enough to be what was meant. */
    public static Optional<String> nearest(String word, Collection<String> candidates) {
        String wanted = word.toLowerCase(Locale.ROOT);
        ToIntFunction<String> edits = candidate -> editDistance(wanted, candidate.toLowerCase(Locale.ROOT));
        return candidates.stream()
                .min(comparingInt(edits))
                .filter(best -> edits.applyAsInt(best) <= Math.max(1, (wanted.length() + 1) / 3));
    }

    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
