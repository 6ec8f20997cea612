package dev.cudafit.base;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An absolute path on the machine that is examined, which need not be this one or share its system. It is kept with
 * forward slashes. ".." stays as it is, since only the machine's links can say where it leads.
 *
 * <p>Every step of a survey is a look-up by path, so a path keeps its hash, its parent and its text.
 */
public final class FilePath {
    public static final FilePath ROOT = new FilePath("");

    private final String drive;
    private final @Nullable FilePath parent;
    private final String name;
    private final int depth;
    private final int hash;
    private final boolean goesUp;
    private @Nullable List<String> names;
    private @Nullable String text;

    private FilePath(String drive) {
        this.drive = drive;
        this.parent = null;
        this.name = "";
        this.depth = 0;
        this.hash = 1;
        this.goesUp = false;
    }

    private FilePath(FilePath parent, String name) {
        this.drive = parent.drive;
        this.parent = parent;
        this.name = name;
        this.depth = parent.depth + 1;
        this.hash = 31 * parent.hash + name.hashCode();
        this.goesUp = parent.goesUp || name.equals("..");
    }

    public static FilePath parse(String text) {
        return ROOT.resolve(text);
    }

    public static boolean isAbsolute(String text) {
        return text.startsWith("/") || hasDrive(text);
    }

    private static boolean hasDrive(String text) {
        return text.length() >= 2
                && text.charAt(1) == ':'
                && Character.isLetter(text.charAt(0))
                && (text.length() == 2 || text.charAt(2) == '/' || text.charAt(2) == '\\');
    }

    /** "C:" on Windows, else empty. */
    public String drive() {
        return drive;
    }

    public List<String> names() {
        List<String> known = names;
        if (known == null) {
            String[] all = new String[depth];
            for (FilePath path = this; path.depth > 0; path = path.parent()) {
                all[path.depth - 1] = path.name;
            }
            known = List.of(all);
            names = known;
        }
        return known;
    }

    /** How many names it has. */
    public int depth() {
        return depth;
    }

    public FilePath resolve(String relative) {
        boolean hasDrive = hasDrive(relative);
        FilePath path = hasDrive
                ? new FilePath(relative.substring(0, 2).toUpperCase(Locale.ROOT))
                : relative.startsWith("/") ? prefix(0) : this;
        String rest = path.drive.isEmpty() ? relative : relative.replace('\\', '/');
        for (int start = hasDrive ? 2 : 0; start < rest.length(); ) {
            int slash = rest.indexOf('/', start);
            String next = rest.substring(start, slash < 0 ? rest.length() : slash);
            if (!next.isEmpty() && !next.equals(".")) {
                path = new FilePath(path, next);
            }
            start += next.length() + 1;
        }
        return path;
    }

    /** The root is its own parent. */
    public FilePath parent() {
        return parent == null ? this : parent;
    }

    /** The folder that is to this path what {@code folder} is to {@code path}, which lies below it. */
    public FilePath upAsFar(FilePath path, FilePath folder) {
        return prefix(Math.max(0, depth - (path.depth - folder.depth)));
    }

    public FilePath prefix(int length) {
        Objects.checkIndex(length, depth + 1);
        FilePath path = this;
        while (path.depth > length) {
            path = path.parent();
        }
        return path;
    }

    /** Empty for the root. */
    public String name() {
        return name;
    }

    public boolean startsWith(FilePath folder) {
        return depth >= folder.depth && prefix(folder.depth).equals(folder);
    }

    /** The path below {@code folder}, with forward slashes. */
    public String below(FilePath folder) {
        return String.join("/", names().subList(folder.depth, depth));
    }

    /** Without "..", for showing. */
    public FilePath tidied() {
        if (!goesUp) {
            return this;
        }
        FilePath kept = prefix(0);
        for (String next : names()) {
            kept = next.equals("..") ? kept.parent() : new FilePath(kept, next);
        }
        return kept;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Paths mostly share a parent, which ends the comparison.
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof FilePath path) || hash != path.hash || depth != path.depth) {
            return false;
        }
        for (FilePath own = this; own != path && own.depth > 0; own = own.parent(), path = path.parent()) {
            if (!own.name.equals(path.name)) {
                return false;
            }
        }
        return drive.equals(path.drive);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        String known = text;
        if (known == null) {
            String separator = drive.isEmpty() ? "/" : "\\";
            String above = parent().depth == 0 ? drive : parent().text;
            known = above != null ? above + separator + name : drive + separator + String.join(separator, names());
            text = known;
        }
        return known;
    }
}
