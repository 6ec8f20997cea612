package dev.cudafit.read.binary;

import java.io.IOException;
import java.nio.LongBuffer;
import java.util.BitSet;

/** Which dynamic symbols the relocations name. The loader looks up only those. */
final class ElfRelocations {
    private static final long DT_PLTRELSZ = 2;
    private static final long DT_RELA = 7;
    private static final long DT_RELASZ = 8;
    private static final long DT_JMPREL = 23;
    private static final long DT_RELACOUNT = 0x6ffffff9;
    private static final int R_X86_64_COPY = 5;
    private static final int R_X86_64_JUMP_SLOT = 7;
    private static final int R_X86_64_TPOFF64 = 18;
    private static final int R_AARCH64_COPY = 1024;
    private static final int R_AARCH64_JUMP_SLOT = 1026;
    private static final int R_AARCH64_TLS_TPREL = 1030;
    private static final int ENTRY_BYTES = 24;
    private static final int ENTRIES_AT_ONCE = 4096;

    private final BitSet used = new BitSet();
    private final BitSet copied = new BitSet();
    private final BitSet atLoad = new BitSet();
    private final BitSet staticTls = new BitSet();
    private final boolean isKnown;

    /** Takes a part of a table, three words an entry. */
    private interface Entries {
        void take(long[] words, int count) throws MalformedException;
    }

    ElfRelocations(ElfDynamic dynamic) throws IOException {
        isKnown = dynamic.has(DT_RELA) || dynamic.has(DT_JMPREL);
        read(dynamic, (words, count) -> {
            for (int word = 1; word < count; word += 3) {
                take(symbolOf(words[word]), (int) words[word]);
            }
        });
    }

    /**
     * The thread-local variables that must lie in the static block. Symbol 0 stands for the file's private ones. Every library with
     * such variables is asked this, so nothing else is noted.
     */
    static int[] inStaticTls(ElfDynamic dynamic) throws IOException {
        BitSet symbols = new BitSet();
        read(dynamic, (words, count) -> {
            for (int word = 1; word < count; word += 3) {
                if (isForStaticTls((int) words[word])) {
                    symbols.set(symbolOf(words[word]));
                }
            }
        });
        return symbols.stream().toArray();
    }

    /** Linkers leave behind the undefined symbols of code that they dropped. */
    boolean mayUse(int symbol) {
        return !isKnown || used.get(symbol);
    }

    /** A program has room for a library's variable, so the symbol looks defined; the library must still have it. */
    boolean copies(int symbol) {
        return copied.get(symbol);
    }

    /** Only a call through the procedure linkage table can wait. */
    boolean mayWait(int symbol) {
        return isKnown && !atLoad.get(symbol);
    }

    boolean isInStaticTls(int symbol) {
        return staticTls.get(symbol);
    }

    /** There are at least this many symbols. */
    int symbolsNamed() {
        return used.length();
    }

    private static void read(ElfDynamic dynamic, Entries sink) throws IOException {
        // The relative ones come first. They name no symbol, and there can be millions.
        long relative = Math.min(dynamic.value(DT_RELACOUNT) * ENTRY_BYTES, dynamic.value(DT_RELASZ));
        read(dynamic, DT_RELA, relative, dynamic.value(DT_RELASZ), sink);
        read(dynamic, DT_JMPREL, 0, dynamic.value(DT_PLTRELSZ), sink);
    }

    private static void read(ElfDynamic dynamic, long tag, long start, long end, Entries sink) throws IOException {
        if (!dynamic.has(tag) || start == end) {
            return;
        }
        Bytes table = dynamic.table(tag, "the relocations").slice(start, end - start, "the relocations");
        long[] words = new long[(int) Math.min(ENTRIES_AT_ONCE * 3, table.size() / Long.BYTES)];
        for (long at = 0; at + ENTRY_BYTES <= table.size(); at += ENTRIES_AT_ONCE * ENTRY_BYTES) {
            LongBuffer entries = table.borrow(at, ENTRIES_AT_ONCE * ENTRY_BYTES).asLongBuffer();
            entries.get(0, words, 0, entries.limit());
            sink.take(words, entries.limit());
        }
    }

    private static int symbolOf(long info) throws MalformedException {
        Limits.check(info >>> Integer.SIZE, Limits.SYMBOLS, "symbols");
        return (int) (info >>> Integer.SIZE);
    }

    private static boolean isForStaticTls(int type) {
        return type == R_X86_64_TPOFF64 || type == R_AARCH64_TLS_TPREL;
    }

    private void take(int symbol, int type) {
        used.set(symbol);
        if (type == R_X86_64_COPY || type == R_AARCH64_COPY) {
            copied.set(symbol);
        }
        if (isForStaticTls(type)) {
            staticTls.set(symbol);
        }
        if (type != R_X86_64_JUMP_SLOT && type != R_AARCH64_JUMP_SLOT) {
            atLoad.set(symbol);
        }
    }
}
