package dev.cudafit.read.paste;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A value that a template takes. Every shape is bounded, so the work at one place of a text is too. */
enum Slot {
    RELEASE(Shapes.RELEASE),
    KERNEL(Shapes.RELEASE),
    LIBCUDA(Shapes.RELEASE),
    /** A libcuda in a listing, which need not be the one that is loaded. */
    LISTED(Shapes.RELEASE_DIGITS),
    JETSON(Shapes.digits(2, 2) + "(?:" + Shapes.DOT + Shapes.digits(1, 2) + "){2}"),
    CEILING(Shapes.CUDA),
    NVCC(Shapes.CUDA),
    RUNTIME(Shapes.CUDA),
    HOME(Shapes.CUDA),
    /** Three parts tell PyTorch's "runtime version", which is nvcc's, from a real one. */
    NVCC_WHOLE(Shapes.digits(1, 2) + Shapes.DOT + "\\d" + Shapes.DOT + "\\d"),
    BUILT(Shapes.CUDA + "|" + Shapes.digits(2, 3)),
    RUNTIME_MAJOR("\\d{2}(?:\\.\\d)?"),
    NVRTC("\\d{2},\\s\\d"),
    CAPABILITY(Shapes.CAPABILITY),
    /** One that no tool's label ties to a GPU. It may be what a program asks for. */
    MENTIONED_CAPABILITY("(?>" + Shapes.CAPABILITY + ")(?!\\+|\\)?\\s(?:or|and)\\s)"),
    WANTED("(?:" + Shapes.CAPABILITY + ")[af]?"),
    NEEDED(Shapes.CAPABILITY),
    OFFERED(Shapes.CAPABILITY),
    NEWEST(Shapes.CAPABILITY),
    PYTHON("3" + Shapes.DOT + Shapes.digits(1, 2)),
    WINDOWS_BUILD(Shapes.digits(5, 5)),
    /** As pip, conda, a wheel's name and Python show one, with any local label or conda build string. Two parts may be CUDA's. */
    PACKAGE_VERSION("(?:[-(]|\\.?_{0,2}" + Shapes.word("version") + "_{0,2}[\\s:=]{0,6}+)?"
            + Shapes.digits(1, 2) + "(?:" + Shapes.DOT + Shapes.digits(1, 3) + "){2,3}+"
            + "(?:(?:" + Shapes.anyOf("a", "b", "rc", ".dev", ".post") + ")" + Shapes.digits(1, 8) + ")?"
            + "(?:" + Shapes.BREAK + "\\+" + Shapes.BREAK + "(?:" + Shapes.word("cu") + Shapes.BREAK
            + Shapes.digits(2, 3) + "|" + Shapes.word("cpu") + "|[a-z\\d\\r]{1,20}+))?"
            + "(?: (?:py\\d|cpu_|cuda\\d)[\\w.\\r]{1,50}+)?"),
    GPU("(?![-_][a-z]{2})[^|,:;]{0,36}"),
    TARGETS("(?:[\\s',\\d]|" + Shapes.word("sm_") + "|" + Shapes.word("compute_") + "|(?<=\\d)[af]){2,200}"),
    PACKAGE("(?:[a-z_\\r\\n-]|(?<=cu)1\\d){2,30}+"),
    VERSION(Shapes.digits(1, 4) + "(?:" + Shapes.DOT + Shapes.digits(1, 4) + "){1,3}"),
    /** With its sign, since an empty value counts. It ends before the next setting of a list, whatever separates them. */
    VISIBLE("=(?:\"[^\"\\n]{0,200}\"|'[^'\\n]{0,200}'|[^\\s'\",;&|\\\\]{0,80}+(?:,[\\w/-]{0,80}+(?![=:])){0,64})"),
    STATUS(Shapes.digits(1, 3) + "(?![\\dx]|\\.\\d|:\\d)"),
    FILE(Shapes.FILE),
    NEEDY(Shapes.FILE),
    PROVIDER(Shapes.FILE),
    SKIPPED_FILE(Shapes.FILE),
    SYMBOL("[\\w$\\r]{1,400}+"),
    /** One that words follow, so that it may cross any line break. */
    WHOLE_SYMBOL("[\\w$.@?\\r\\n]{1,400}?"),
    ISA(Shapes.CAPABILITY),
    HIGHEST_ISA(Shapes.CAPABILITY),
    /** The end of a library's name, where no message about it follows. The value is its whole path. */
    LOCATED("[\\w.+\\r-]{1,60}+(?<=[\\do])(?=[\\s,]|$)"),
    /** The end of a name of the runtime's or the driver's, with any arguments. That of another library, such as cuBLAS, has other statuses. */
    CALL("(?-i:(?<=cuda)[A-Z][a-z]|(?<=cu)(?:"
            + Shapes.anyOf(
                    "Init", "Ctx", "Device", "Driver", "Mem", "Module", "Library", "Link", "Launch", "Stream", "Event",
                    "Func", "Graph")
            + "))\\w{0,40}+(?:[\\r\\n]\\w{1,40}+)??(?:\\s?\\([^)]{0,100}+\\))?"),
    /** What stands between a call and its status. */
    FAILED("(?:(?:" + Shapes.anyOf("failed", "failure", "returned", "error", "err", "code", "status", "result", "with")
            + ")[\\s,;:=(\\[]{0,4}+){1,5}"),
    SKIPPED("[\\w.\\r\\n]{1,30}?"),
    SKIPPED_PATH("[^ =]{0,200}?"),
    SKIPPED_UNTIL_ANSWER("(?:(?!True).){0,60}?"),
    /** The end of a word, where a longer word means something else. */
    SKIPPED_END("(?![\\w\\r])"),
    SKIPPED_WORDS(".{0,24}");

    final String shape;
    private final boolean isNumber;

    Slot(String shape) {
        this.shape = shape;
        this.isNumber = shape.startsWith("\\d");
    }

    static Slot named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** After a gap there is a file or a number. */
    boolean mayBeginAt(String text, int at) {
        return shape.equals(Shapes.FILE) ? FileNames.mayBeginAt(text, at) : Character.isDigit(text.charAt(at));
    }

    /** False where it cannot follow a template's words. Every "cuda" in a log is asked, and a pattern is slow to start. */
    boolean mayFollowAt(String text, int at) {
        int start = isAttached() ? at : Letters.afterFiller(text, at);
        char first = start < text.length() ? text.charAt(start) : ' ';
        return this == CALL ? first >= 'A' && first <= 'Z' : !isNumber || (first >= '0' && first <= '9');
    }

    boolean isSkipped() {
        return this == CALL || this == FAILED || name().startsWith("SKIPPED");
    }

    /** The slot took {@code own}, of a match from {@code start} to {@code end}. */
    String value(String own, String text, int start, int end) {
        return switch (this) {
            case GPU, TARGETS, PACKAGE -> text.substring(start, end);
            case FILE, NEEDY, PROVIDER -> FileNames.of(own);
            case LOCATED -> FileNames.folderEndingAt(text, start) + Letters.unbroken(text.substring(start, end));
            default -> Letters.unbroken(own);
        };
    }

    /** What may be quoted of {@code own}, which the slot took. */
    String quotation(String own) {
        return switch (this) {
            case FILE, NEEDY, PROVIDER, SKIPPED_FILE -> FileNames.of(own);
            case CALL ->
                own.indexOf('(') < 0 || own.endsWith("()") ? own : own.substring(0, own.indexOf('(')) + "(...)";
            case SKIPPED -> own.matches("[\\d.\\s]*") ? own : "...";
            case SKIPPED_PATH, SKIPPED_UNTIL_ANSWER, SKIPPED_WORDS ->
                Letters.isPunctuation(own, 0, own.length()) ? own : "...";
            default -> own;
        };
    }

    /** These begin at once; the rest, after any spaces and punctuation. */
    boolean isAttached() {
        return this == VISIBLE || this == PACKAGE || this == LOCATED || this == CALL || this == SKIPPED_END;
    }

    private static final class Shapes {
        static final String BREAK = "[\\r\\n]?";
        static final String DOT = BREAK + "\\." + BREAK;
        static final String RELEASE_DIGITS = digits(3, 3) + DOT + digits(1, 3) + "(?:" + DOT + digits(1, 2) + ")?";
        static final String RELEASE = "(?<![\\d.])" + RELEASE_DIGITS;
        static final String CUDA = digits(1, 2) + DOT + digits(1, 2) + "|" + digits(4, 5);
        static final String CAPABILITY = digits(1, 2) + DOT + "\\d|" + digits(2, 3);
        static final String FILE = "(?<![\\w+.-])\\w[\\w+.\\r\\n-]{0,100}?(?:" + word(".so") + "(?:" + DOT
                + digits(1, 3) + "){0,3}|" + word(".dll") + ")";

        static String digits(int least, int most) {
            return "\\d(?:\\r?\\d){" + (least - 1) + "," + (most - 1) + "}";
        }

        static String anyOf(String... words) {
            return Stream.of(words).map(Shapes::word).collect(joining("|"));
        }

        static String word(String text) {
            return text.chars()
                    .mapToObj(c -> Pattern.quote(Character.toString(c)))
                    .collect(joining(BREAK));
        }
    }
}
