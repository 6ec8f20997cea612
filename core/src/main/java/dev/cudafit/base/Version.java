package dev.cudafit.base;

import dev.cudafit.result.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** A component's own dotted version, such as cuBLAS 13.1.1.3. It says nothing about the toolkit's. */
public record Version(List<Integer> parts) implements Ordered<Version> {
    private static final int MOST_PARTS = 6;
    private static final int MOST_DIGITS = 9;

    public Version {
        parts = List.copyOf(parts);
    }

    public static Version of(Integer... parts) {
        return new Version(List.of(parts));
    }

    public static Version parse(String text) {
        return tryParse(text).orElseThrow(() -> new BadInputException("'" + text + "' is not a version number"));
    }

    /** The catalog has thousands of versions, and a pattern is slow in a JVM that has just started. */
    public static Optional<Version> tryParse(String text) {
        List<Integer> parts = new ArrayList<>(MOST_PARTS);
        int part = 0;
        int digits = 0;
        for (char next : (text + ".").toCharArray()) {
            if (next >= '0' && next <= '9' && digits < MOST_DIGITS) {
                part = part * 10 + (next - '0');
                digits++;
            } else if (next == '.' && digits > 0 && parts.size() < MOST_PARTS) {
                parts.add(part);
                part = 0;
                digits = 0;
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(new Version(parts));
    }

    public Version first(int count) {
        return new Version(parts.subList(0, Math.min(count, parts.size())));
    }

    /** Parts that were not given count as zero. */
    public int part(int index) {
        return index < parts.size() ? parts.get(index) : 0;
    }

    @Override
    public int compareTo(Version other) {
        for (int i = 0; i < Math.max(parts.size(), other.parts.size()); i++) {
            if (part(i) != other.part(i)) {
                return Integer.compare(part(i), other.part(i));
            }
        }
        return 0;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(".");
        for (Integer part : parts) {
            text.add(part.toString());
        }
        return text.toString();
    }
}
