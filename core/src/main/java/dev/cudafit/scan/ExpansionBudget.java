package dev.cudafit.scan;

import dev.cudafit.binary.Limits;
import dev.cudafit.binary.MalformedException;
import dev.cudafit.model.Words;
import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;

/** Refuses zip bombs from the sizes that an archive declares, before anything is inflated. */
final class ExpansionBudget {
    private final long allowed;
    private long declared;
    private long entries;

    /** The whole archive is refused, not just one entry. */
    static final class Exceeded extends IOException {
        Exceeded(String cause) {
            super("refused as a zip bomb: " + cause);
        }
    }

    ExpansionBudget(long archiveSize) {
        this.allowed = allowance(archiveSize);
    }

    /** Counts an archive against the budget of the outermost one. */
    void admit(List<? extends ZipEntry> contents, int nesting) throws Exceeded {
        if (nesting >= Limits.ARCHIVE_DEPTH) {
            throw new Exceeded("archives are nested more than " + Limits.ARCHIVE_DEPTH + " deep");
        }
        entries += contents.size();
        if (entries > Limits.ARCHIVE_ENTRIES) {
            throw new Exceeded("it has more than " + Words.number(Limits.ARCHIVE_ENTRIES) + " entries");
        }
        for (ZipEntry entry : contents) {
            declared += Math.min(entry.getSize(), allowed + 1);
            if (declared > allowed) {
                throw new Exceeded("it expands to more than " + Limits.EXPANSION_RATIO + " times its size");
            }
        }
    }

    static void checkEntry(ZipEntry entry) throws MalformedException {
        if (entry.getSize() > Math.min(Limits.ENTRY_BYTES, allowance(entry.getCompressedSize()))) {
            throw new MalformedException("refused as a zip bomb: " + Words.number(entry.getCompressedSize())
                    + " bytes expand to " + Words.number(entry.getSize()));
        }
    }

    private static long allowance(long packed) {
        return Math.max(Limits.EXPANSION_ALLOWANCE, Math.min(packed, 1L << 48) * Limits.EXPANSION_RATIO);
    }
}
