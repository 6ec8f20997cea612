package dev.cudafit.read.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudafit.model.code.Exports;
import java.io.IOException;

/** A string table in memory, whose names can be hashed where they lie. Like {@link Strings}, it bounds their overlap. */
final class NameTable {
    private static final int MOST_OVERLAP = 8;

    private final byte[] table;
    private long allowance;
    private long keptBytes;

    NameTable(Bytes table) throws IOException {
        this.table = table.toArray("a string table");
        this.allowance = table.size() * MOST_OVERLAP + 16L * Limits.NAME_BYTES;
    }

    long hash(int offset) throws MalformedException {
        long hash = Exports.HASH_OF_NOTHING;
        int end = offset;
        for (byte next = table[end]; next != 0; next = table[++end]) {
            hash = Exports.extend(hash, next);
        }
        spend(end - offset + 1);
        return hash;
    }

    String text(int offset) throws MalformedException {
        int length = end(offset) - offset;
        keptBytes += length;
        Strings.checkKept(keptBytes);
        return new String(table, offset, length, UTF_8);
    }

    private int end(int offset) throws MalformedException {
        int end = offset;
        while (table[end] != 0) {
            end++;
        }
        spend(end - offset + 1);
        return end;
    }

    private void spend(int bytes) throws MalformedException {
        allowance -= bytes;
        if (allowance < 0) {
            throw MalformedException.corrupt("its names add up to far more than their table holds");
        }
    }
}
