package dev.cudafit.read.paste;

import dev.cudafit.catalog.Wording;
import dev.cudafit.predict.search.Finder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds every template in one pass over a text, by a tree of their first words. */
final class Templates {
    private static final Node ROOT = new Node();

    static {
        for (Wording wording : Wording.all()) {
            Template template = new Template(wording);
            Node node = ROOT;
            for (int i = 0; i < template.firstWords.length(); i++) {
                node = node.grow(template.firstWords.charAt(i));
            }
            node.templates.add(template);
        }
    }

    private final String text;
    private final Consumer<Template.Match> found;
    private final Function<Stretch, Stretch.Finder> finders;

    private int factStart = -1;
    private int symptomStart = -1;
    private int causeEnd;
    private int noiseEnd;
    private int packageEnd;

    private Templates(String text, Consumer<Template.Match> found) {
        this.text = text;
        this.found = found;
        Map<Stretch, Stretch.Finder> made = new HashMap<>();
        Function<Stretch, Stretch.Finder> make = stretch -> stretch.new Finder(text);
        this.finders = stretch -> made.computeIfAbsent(stretch, make);
    }

    private static final class Node {
        final List<Template> templates = new ArrayList<>();
        private final Node[] byAscii = new Node[0x80];
        private final Map<Character, Node> byOther = new HashMap<>();

        Node grow(char letter) {
            if (letter >= 0x80) {
                return byOther.computeIfAbsent(letter, any -> new Node());
            }
            if (byAscii[letter] == null) {
                byAscii[letter] = new Node();
            }
            return byAscii[letter];
        }

        @Nullable
        Node child(char letter) {
            return letter < 0x80 ? byAscii[letter] : byOther.get(letter);
        }
    }

    /** At one place, one fact and one symptom may begin. */
    static void find(String text, Consumer<Template.Match> found) {
        Templates search = new Templates(text, found);
        boolean isInWord = false;
        for (int start = 0; start < text.length(); start++) {
            char c = text.charAt(start);
            boolean isLetter = Letters.isAsciiLetter(c);
            Node node = isLetter && isInWord ? null : ROOT.child(Letters.lower(c));
            if (node != null) {
                search.tryLongestFirst(node, start, start + 1);
            }
            // In a JSON log a word may follow \n.
            isInWord = isLetter && (isInWord || start == 0 || text.charAt(start - 1) != '\\');
        }
    }

    /** Most words begin like some template and are none, so the way down the tree is a plain loop. */
    private void tryLongestFirst(Node first, int start, int firstEnd) {
        int end = firstEnd;
        for (Node node = first; node != null; ) {
            int next = Letters.afterFiller(text, end);
            Node child = next < text.length() ? node.child(Letters.lower(text.charAt(next))) : null;
            if (!node.templates.isEmpty()) {
                if (child != null) {
                    tryLongestFirst(child, start, next + 1);
                }
                tryAll(node.templates, start, end);
                return;
            }
            node = child;
            end = next + 1;
        }
    }

    private void tryAll(List<Template> templates, int start, int end) {
        for (Template template : templates) {
            if (start != (template.wording instanceof Wording.OfFact ? factStart : symptomStart)) {
                template.match(text, start, end, finders).ifPresent(match -> take(match, start));
            }
        }
    }

    /** A failure's wording that lies inside another's is only a part of that, unless it is a CUDA error. */
    private void take(Template.Match match, int start) {
        if (match.wording() instanceof Wording.OfSymptom symptom) {
            symptomStart = start;
            if (symptom.weight() == Wording.Weight.NOISE) {
                noiseEnd = Math.max(noiseEnd, match.end());
            } else if (start >= noiseEnd
                    && (match.end() > causeEnd || symptom.status().isPresent())) {
                boolean isWeak = symptom.weight() == Wording.Weight.ECHO || symptom.weight() == Wording.Weight.HINT;
                causeEnd = isWeak ? causeEnd : Math.max(causeEnd, match.end());
                found.accept(match);
            }
            return;
        }
        factStart = start;
        if (match.values().containsKey(Slot.BUILT) && start < packageEnd) {
            // The label of a package's version is that package's alone.
            return;
        }
        if (match.values().containsKey(Slot.PACKAGE) || match.values().containsKey(Slot.PACKAGE_VERSION)) {
            // The name of a wheel, nvidia-cuda-nvrtc, ends in that of a conda package.
            if (start < packageEnd) {
                return;
            }
            packageEnd = match.end();
        }
        found.accept(match);
    }
}
