package dev.cudafit.read.paste;

import dev.cudafit.base.Once;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A part of a template that has no gap in it. */
final class Stretch {
    private static final int LONGEST_GAP = 200;

    final List<Slot> slots;

    /** In lower case; empty if a slot comes first. */
    private final String firstLetters;

    private final boolean isBlank;
    private final Supplier<Pattern> pattern;

    Stretch(String pattern, List<Slot> slots, String firstLetters) {
        this.pattern = Once.of(() -> Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL));
        this.isBlank = pattern.isEmpty();
        this.slots = slots;
        this.firstLetters = firstLetters;
    }

    /** Looks for this stretch in one text. It remembers where it failed, so gaps that overlap are searched only once. */
    final class Finder {
        private final Matcher matcher;
        private final String text;
        private int start;
        private int end;
        private int failedFrom;
        private int failedUntil;

        Finder(String text) {
            this.text = text;
            this.matcher = pattern.get().matcher(text).useTransparentBounds(true);
        }

        boolean isAt(int at) {
            if (isBlank) {
                end = at;
            } else if (mayBeAt(at) && matcher.region(at, text.length()).lookingAt()) {
                end = matcher.end();
            } else {
                return false;
            }
            start = at;
            return true;
        }

        private boolean mayBeAt(int at) {
            return !firstLetters.isEmpty() || slots.isEmpty() || slots.get(0).mayFollowAt(text, at);
        }

        /** Of the last match, as are the end and the slots. */
        int start() {
            return start;
        }

        int end() {
            return end;
        }

        String slot(int index) {
            return matcher.group(index + 1);
        }

        int slotStart(int index) {
            return matcher.start(index + 1);
        }

        boolean isAfterGap(int from) {
            if (from < failedFrom || from > failedUntil) {
                failedFrom = from;
                failedUntil = from;
            }
            for (int last = Math.min(from + LONGEST_GAP, text.length() - 1); failedUntil <= last; failedUntil++) {
                if (mayBegin(failedUntil) && isAt(failedUntil)) {
                    return true;
                }
            }
            return false;
        }

        private boolean mayBegin(int at) {
            if (firstLetters.isEmpty()) {
                return Letters.isAlphanumeric(text.charAt(at))
                        && !Letters.isAlphanumeric(text.charAt(at - 1))
                        && slots.get(0).mayBeginAt(text, at);
            }
            return Letters.lower(text.charAt(at)) == firstLetters.charAt(0) && hasFirstLetters(at);
        }

        /** A regular expression costs far more to start than this does to run. */
        private boolean hasFirstLetters(int from) {
            int at = from;
            for (int i = 0; i < firstLetters.length(); i++) {
                at = Letters.afterFiller(text, at);
                if (at == text.length() || Letters.lower(text.charAt(at++)) != firstLetters.charAt(i)) {
                    return false;
                }
            }
            return true;
        }
    }
}
