package dev.cudafit.read.paste;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes out of a text what terminals, chat programs and loggers put in. */
final class Tidy {
    /** Stands where a full line was broken, perhaps inside a number. Other lines end in a newline. */
    static final char WRAP = '\r';

    private static final int NARROWEST_WRAP = 20;
    private static final int MOST_PREFIXES = 10;
    private static final int SHORTEST_WORD_PREFIX = 4;

    /** Colours and other control sequences, also as a log shows them; and the escapes of Markdown and JSON. */
    private static final Pattern ESCAPE = Pattern.compile(
            "(?:\033|(?<!\ufffd)\ufffd|\u241b|\\^\\[|\\\\(?:u001[bB]|x1[bB]|033))\\[[\\d;?]{0,30}[A-Za-z]|\\\\(?=[_*\"'\\[\\]])");

    private static final String NAME = "[\\w.$-]{1,60}+(?: {1,20}\\| |(?: [\\w.-]{1,40}+)?\\[\\d{1,7}]:)";

    /** Dates and times. */
    private static final Pattern NUMERIC_PREFIX = anyOf(
            "\\d{2,4}[-/]\\d\\d[-/]\\d\\d[T ]?",
            "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?(?:Z|[+-]\\d\\d:?\\d\\d)?:?",
            "\\d\\d-\\d\\d(?= \\d\\d:)",
            NAME);

    /** Levels, days, and the names of loggers and services. */
    private static final Pattern WORD_PREFIX = anyOf(
            "(?:DEBUG|INFO|WARNING|ERROR|CRITICAL):[\\w.]{1,60}+:",
            "(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|SEVERE|stderr [FP]|stdout [FP]):?(?= )(?: {1,3}[A-Z][a-z]\\w{1,40}+(?<!Error):)?",
            "(?:[A-Z][a-z]{2} {1,2}\\d{1,2}|[IWEF]\\d{4})(?= \\d\\d:)",
            "NVRM:(?! API)|E(?= {3})",
            NAME);

    /** Only after another prefix, since a sentence may have a dash too. */
    private static final Pattern LOGGER = anyOf("[\\w.$-]{1,60}+ - ", "-(?= )");

    /** Quoting, the steps of an image's build, threads and ranks. */
    private static final Pattern MARK_PREFIX = anyOf(
            "\\[(?!WinError|ONNXRuntimeError)[^\\]]{1,80}+]:?(?= |\\[)",
            "[>#](?= |>)",
            "#\\d{1,3} \\d{1,5}\\.\\d{1,3}(?= )",
            "\\([^)]{0,40}pid=[^)]{0,40}+\\)");

    private static final Pattern SPACES = Pattern.compile(" {2,}");

    /** Three bytes in a row that are not UTF-8 are words in another encoding. Two may be the mark of UTF-16. */
    private static final String LOST_WORDS = "\ufffd".repeat(3);

    /** Where a carriage return alone ended a line, as in a progress bar. The next has the same number. */
    private final BitSet returns = new BitSet();

    private final String text;
    private final Matcher numbers;
    private final Matcher words;
    private final Matcher marks;
    private final Matcher logger;
    private final char[] tidy;
    private int length;

    /** The next run of several spaces in {@code text}, from where the joining is. */
    private int nextGap = -1;

    /** For each line: where it ends in {@code text}, where it starts in {@code joined}, and its number. */
    private final int[] ends;

    private final int[] starts;
    private final int[] lineNumbers;
    private final String joined;

    /** {@code pasted} begins on the line numbered {@code firstLine}. */
    Tidy(String pasted, int firstLine) {
        this.text = visible(pasted.replace("\0", ""));
        this.numbers = NUMERIC_PREFIX.matcher(text);
        this.words = WORD_PREFIX.matcher(text);
        this.marks = MARK_PREFIX.matcher(text);
        this.logger = LOGGER.matcher(text);
        this.tidy = new char[text.length() + 1];
        this.ends = new int[Letters.newlinesIn(text)];
        this.starts = new int[ends.length];
        this.lineNumbers = new int[ends.length];
        int number = firstLine;
        for (int line = 0; line < ends.length; line++) {
            ends[line] = text.indexOf('\n', from(line));
            lineNumbers[line] = number;
            number += returns.get(ends[line]) ? 0 : 1;
        }
        this.joined = join();
    }

    private static Pattern anyOf(String... alternatives) {
        return Pattern.compile(String.join("|", alternatives));
    }

    /** Each run of spaces is one, and each line has lost its prefixes. */
    String text() {
        return joined;
    }

    /** A line is made when it is asked for, since few of a long log's are. */
    List<Line> lines() {
        return new AbstractList<>() {
            @Override
            public Line get(int index) {
                return line(index);
            }

            @Override
            public int size() {
                return ends.length;
            }
        };
    }

    /** {@code offset} is in {@link #text}. */
    int indexOfLineAt(int offset) {
        int found = Arrays.binarySearch(starts, offset + 1);
        int line = found < 0 ? -found - 2 : found;
        while (starts[line] > offset) {
            line--;
        }
        return line;
    }

    int startOfLine(int index) {
        return starts[index];
    }

    private int from(int line) {
        return line == 0 ? 0 : ends[line - 1] + 1;
    }

    private Line line(int index) {
        int from = from(index);
        int to = ends[index];
        List<Line.Form> forms = new ArrayList<>();
        IntConsumer addForm = start -> forms.add(
                0,
                new Line.Form(
                        text.substring(from, start).stripLeading(),
                        withSingleSpaces(text.substring(start, to).strip())));
        addForm.accept(afterPrefixes(from, to, addForm));
        return new Line(lineNumbers[index], forms, to - from);
    }

    /** A line may be a whole block long, and looking is far quicker than the pattern. */
    private static String withSingleSpaces(String line) {
        return line.contains("  ") ? SPACES.matcher(line).replaceAll(" ") : line;
    }

    /** Every line of the result ends in a newline, and UTF-16 that was read as UTF-8 has its ASCII left. A frame around text becomes spaces. */
    private String visible(String text) {
        char[] chars = (text + '\n').toCharArray();
        Matcher escape = ESCAPE.matcher(text).useTransparentBounds(true);
        int kept = 0;
        int at = 0;
        while (at < chars.length) {
            char c = chars[at++];
            if (c >= ' ' && c < 0x7f && c != '^' && c != '\\') {
                chars[kept++] = c;
            } else if (c == '\n' || c == '\r') {
                returns.set(kept, c == '\r' && chars[at] != '\n');
                at += c == '\r' && chars[at] == '\n' ? 1 : 0;
                chars[kept++] = '\n';
            } else if (escape.region(at - 1, text.length()).lookingAt()) {
                at = escape.end();
            } else if (Character.isWhitespace(c) || Character.isSpaceChar(c) || (c >= '\u2500' && c <= '\u257f')) {
                chars[kept++] = ' ';
            } else if (c == '\ufffd'
                    ? text.startsWith(LOST_WORDS, at - 1)
                    : c >= ' ' && Character.getType(c) != Character.FORMAT) {
                chars[kept++] = c;
            }
        }
        return new String(chars, 0, kept);
    }

    private String join() {
        int widest = 0;
        int fullLines = 0;
        for (int from = 0, to; (to = text.indexOf('\n', from)) >= 0; from = to + 1) {
            fullLines = to - from > widest ? 1 : fullLines + (to - from == widest ? 1 : 0);
            widest = Math.max(widest, to - from);
        }
        boolean wasFull = false;
        for (int line = 0; line < ends.length; line++) {
            int from = from(line);
            int to = ends[line];
            int start = afterPrefixes(from, to, prefix -> {});
            starts[line] = length + 1;
            boolean isIndented = start > from && start == afterSpaces(from);
            if (start < to) {
                boolean splitsNumber =
                        length > 0 && Character.isDigit(tidy[length - 1]) && Character.isDigit(text.charAt(start));
                tidy[length++] = wasFull && !isIndented && (fullLines > 1 || splitsNumber) ? WRAP : '\n';
                append(start, to);
            }
            wasFull = to - from == widest && widest >= NARROWEST_WRAP && text.charAt(to - 1) != ' ';
        }
        tidy[length++] = '\n';
        return new String(tidy, 0, length);
    }

    /** {@code prefixes} is told where each begins. */
    private int afterPrefixes(int from, int to, IntConsumer prefixes) {
        int start = afterSpaces(from);
        boolean isLogged = false;
        for (int i = 0; i < MOST_PREFIXES && start < to; i++) {
            char first = text.charAt(start);
            Matcher prefix = Letters.isAsciiLetter(first) ? words : Letters.isAlphanumeric(first) ? numbers : marks;
            if (Letters.isAsciiLetter(first) && to - start < SHORTEST_WORD_PREFIX) {
                break;
            } else if (prefix.region(start, to).lookingAt()) {
                prefixes.accept(start);
                start = afterSpaces(prefix.end());
            } else if (isLogged && logger.region(start, to).lookingAt()) {
                prefixes.accept(start);
                start = afterSpaces(logger.end());
            } else {
                break;
            }
            isLogged |= first != '>';
        }
        return start;
    }

    private int afterSpaces(int from) {
        int at = from;
        while (text.charAt(at) == ' ') {
            at++;
        }
        return at;
    }

    private void append(int from, int to) {
        for (int at = from; at < to; ) {
            if (nextGap < at) {
                int found = text.indexOf("  ", at);
                nextGap = found < 0 ? text.length() : found;
            }
            int end = Math.min(to, nextGap + 1);
            text.getChars(at, end, tidy, length);
            length += end - at;
            at = afterSpaces(end);
        }
        length -= tidy[length - 1] == ' ' ? 1 : 0;
    }
}
