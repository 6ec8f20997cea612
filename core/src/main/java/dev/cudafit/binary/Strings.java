package dev.cudafit.binary;

import java.io.IOException;

/** A table of NUL-terminated names. Names may overlap, so a small table could otherwise yield gigabytes of them. */
final class Strings {
    private static final int MOST_OVERLAP = 8;

    private final Bytes table;
    private long allowance;

    Strings(Bytes table) {
        this.table = table;
        this.allowance = allowance(table);
    }

    String at(long offset) throws IOException {
        String name = table.string(offset);
        allowance = charge(allowance, name.length());
        return name;
    }

    static long allowance(Bytes table) {
        return Math.min(table.size(), Limits.TABLE_BYTES) * MOST_OVERLAP + 16L * Limits.NAME_BYTES;
    }

    /** What is left of an allowance after a name. */
    static long charge(long allowance, int length) throws MalformedException {
        if (allowance <= length) {
            throw MalformedException.corrupt("its names add up to far more than their table holds");
        }
        return allowance - length - 1;
    }
}
