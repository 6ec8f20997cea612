package dev.cudafit.read.binary;

import dev.cudafit.base.CodeTarget;
import dev.cudafit.base.PtxIsa;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.Container;
import dev.cudafit.model.code.Tally;
import dev.cudafit.result.CodeKind;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PTX text, of which only the opening directives are read. */
final class Ptx {
    static final String SIGNATURE = ".version";

    private static final int FIRST_LOOK = 1024;
    private static final String BYTE_ORDER_MARK = "\357\273\277";
    private static final Pattern COMMENT = Pattern.compile("//[^\r\n]*+|/\\*(?s:.*?)(?:\\*/|\\z)");
    private static final Pattern OPENING = Pattern.compile("\\s*+\\.version\\s++(\\d{1,2}\\.\\d{1,2})\\s++"
            + "\\.target\\s++(?:\\w++\\s*+,\\s*+){0,4}?((?:sm|compute)_\\d{2,3}[af]?)\\b");

    private Ptx() {}

    /** Most files are ruled out by their first character that is not in a comment. */
    static boolean beginsLikePtx(Bytes file) throws IOException {
        String head = file.peekText(0, FIRST_LOOK);
        int start = endOfComments(head);
        if (start + SIGNATURE.length() > FIRST_LOOK) {
            head = file.peekText(0, Format.HEAD_BYTES);
            start = endOfComments(head);
        }
        return head.startsWith(SIGNATURE, start)
                && withoutComments(file.peekText(start, Format.HEAD_BYTES - start))
                        .matches("(?s)\\.version\\s+\\d+\\..*");
    }

    private static int endOfComments(String text) {
        int at = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
        while (at < text.length()) {
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else if (text.startsWith("/*", at)) {
                int end = text.indexOf("*/", at + 2);
                at = end < 0 ? text.length() : end + 2;
            } else if (text.startsWith("//", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else {
                break;
            }
        }
        return at;
    }

    static Binary read(Bytes file) throws IOException {
        String head = file.peekText(0, Format.HEAD_BYTES);
        Container container = opening(head)
                .orElseThrow(() -> new MalformedException("cut short or corrupt: PTX needs .version, then .target"));
        PtxEnding.requireWhole(file);
        return Binary.of(Binary.Kind.PTX, List.of(new Tally(container, 1)), head.startsWith(BYTE_ORDER_MARK));
    }

    /** PTX kept as a string inside another file. Compilers hold fragments too, so it must define a kernel. */
    static Optional<Container> embedded(Bytes from) throws IOException {
        Optional<Container> container = opening(from.peekText(0, 256));
        if (container.isEmpty()) {
            return container;
        }
        // A library may hold thousands of short strings, so little is read at first.
        for (int length = 4 << 10; length <= 256 << 10; length *= 8) {
            String text = from.peekText(0, length);
            int kernel = text.indexOf(".entry ");
            int end = text.indexOf('\0');
            if (kernel >= 0 || end >= 0) {
                return container.filter(any -> kernel >= 0 && (end < 0 || kernel < end));
            }
        }
        return Optional.empty();
    }

    private static Optional<Container> opening(String head) {
        Matcher opening = OPENING.matcher(withoutComments(head));
        if (!opening.lookingAt()) {
            return Optional.empty();
        }
        CodeEntry entry = new CodeEntry(
                CodeKind.PTX,
                CodeTarget.parse(opening.group(2)),
                Optional.of(PtxIsa.parse(opening.group(1))),
                CodeEntry.Compression.NONE);
        return Optional.of(new Container(Container.Form.BARE, List.of(entry), true, Optional.empty()));
    }

    private static String withoutComments(String text) {
        String unmarked = text.startsWith(BYTE_ORDER_MARK) ? text.substring(BYTE_ORDER_MARK.length()) : text;
        return unmarked.contains("/") ? COMMENT.matcher(unmarked).replaceAll(" ") : unmarked;
    }
}
