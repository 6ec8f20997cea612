package dev.cudafit.read.files;

import dev.cudafit.base.FilePath;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Trace;
import dev.cudafit.read.binary.Limits;
import java.util.HashSet;
import java.util.Set;

/** Where the links of one tar lead. The links are no files of the scan, so the natives that they may reach are marked instead. */
final class ArchiveLinks {
    private static final int LONGEST_PATH = 4096;

    private final Set<Integer> targets = new HashSet<>();
    private final Set<Integer> targetFolders = new HashSet<>();

    /** Only hashes are kept, so that memory stays bounded. A collision at worst spares a program a finding. */
    void add(String name, String target) {
        if (name.length() + target.length() > LONGEST_PATH || targets.size() > Limits.ARCHIVE_NATIVES) {
            targets.add(FilePath.ROOT.hashCode());
            return;
        }
        FilePath folder = FilePath.parse(name).tidied().parent();
        FilePath reached = folder.resolve(target).tidied();
        if (!reached.parent().equals(folder)) {
            // The target may itself be a link to a sibling, as libx.so.1 is.
            targetFolders.add(reached.parent().hashCode());
        }
        targets.add(reached.hashCode());
    }

    NativeFile mark(NativeFile entry) {
        FilePath folder =
                FilePath.parse(entry.entries().get(entry.entries().size() - 1)).parent();
        boolean isReached = targetFolders.contains(folder.hashCode());
        FilePath above = folder.prefix(Math.min(folder.depth(), Limits.PATH_DEPTH));
        for (int left = above.depth(); left >= 0; left--, above = above.parent()) {
            isReached |= targets.contains(above.hashCode());
        }
        return isReached ? entry.with(entry.binary().with(Set.of(Trace.LINKED_FROM_ELSEWHERE))) : entry;
    }
}
