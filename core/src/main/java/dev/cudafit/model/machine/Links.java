package dev.cudafit.model.machine;

import dev.cudafit.base.FilePath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Function;

/** Follows symbolic links by hand, so that they stay inside the machine's own root. */
public final class Links {
    /** Linux's own limit. */
    private static final int MOST_LINKS = 40;

    private Links() {}

    /** Empty for a loop. {@code target} gives what a path links to, if it is a link. */
    public static Optional<FilePath> resolve(FilePath path, Function<FilePath, Optional<String>> target) {
        Deque<String> rest = new ArrayDeque<>(path.names());
        FilePath real = path.prefix(0);
        int followed = 0;
        while (!rest.isEmpty()) {
            String name = rest.removeFirst();
            FilePath next = name.equals("..") ? real.parent() : real.resolve(name);
            Optional<String> link = name.equals("..") ? Optional.empty() : target.apply(next);
            if (link.isEmpty()) {
                real = next;
            } else if (++followed > MOST_LINKS) {
                return Optional.empty();
            } else {
                FilePath destination = real.prefix(0).resolve(link.get());
                for (int i = destination.depth() - 1; i >= 0; i--) {
                    rest.addFirst(destination.names().get(i));
                }
                real = FilePath.isAbsolute(link.get()) ? destination.prefix(0) : real;
            }
        }
        return Optional.of(real);
    }
}
