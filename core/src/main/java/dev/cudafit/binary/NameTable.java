package dev.cudafit.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudafit.facts.Exports;
import java.io.IOException;

/** A string table in memory, whose names can be hashed where they lie. Like {@link Strings}, it bounds their overlap. */
final class NameTable {
    private final byte[] table;
    private long allowance;

    NameTable(Bytes table) throws IOException {
        this.table = table.toArray("a string table");
        this.allowance = Strings.allowance(table);
    }

    long hash(int offset) throws MalformedException {
        return Exports.hash(table, offset, end(offset));
    }

    String text(int offset) throws MalformedException {
        return new String(table, offset, end(offset) - offset, UTF_8);
    }

    private int end(int offset) throws MalformedException {
        int end = offset;
        while (table[end] != 0) {
            end++;
        }
        allowance = Strings.charge(allowance, end - offset);
        return end;
    }
}
