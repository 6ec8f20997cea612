package dev.cudafit.report;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Builds text output. Names come from files that anyone may have made, so control characters are shown, not sent. */
public final class Page {
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069]");

    private final StringBuilder text = new StringBuilder();

    Page() {}

    Page line(String line) {
        text.append(escape(line).stripTrailing()).append('\n');
        return this;
    }

    /** An indented line with a label in its margin. */
    Page item(String label, String line) {
        return line("  " + pad(label, 9) + " " + line);
    }

    /** The label is written once. */
    Page items(String label, List<String> lines) {
        for (int i = 0; i < lines.size(); i++) {
            item(i == 0 ? label : "", lines.get(i));
        }
        return this;
    }

    /** Indented rows in aligned columns. */
    Page table(List<List<String>> rows) {
        int columns = rows.stream().mapToInt(List::size).max().orElse(0);
        int[] widths = new int[columns];
        rows.forEach(row -> IntStream.range(0, row.size() - 1)
                .forEach(i -> widths[i] = Math.max(widths[i], row.get(i).length())));
        rows.forEach(row -> line(IntStream.range(0, row.size())
                .mapToObj(i -> pad(row.get(i), widths[i]))
                .collect(joining("  ", "  ", ""))));
        return this;
    }

    /** One blank line, unless the page is empty. */
    Page gap() {
        return text.isEmpty() ? this : line("");
    }

    public static String escape(String line) {
        return UNSAFE.matcher(line)
                .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
    }

    private static String pad(String cell, int width) {
        return cell + " ".repeat(Math.max(0, width - cell.length()));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
