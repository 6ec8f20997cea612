package dev.cudafit.model.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The symbols that a library defines, as 64-bit FNV-1a hashes. C++ libraries have megabytes of names; hashes are quick
 * to read, and small enough for a snapshot. The text form is the sorted hashes, big-endian, in URL-safe Base64.
 */
public final class Exports {
    public static final long HASH_OF_NOTHING = 0xcbf29ce484222325L;
    private static final long PRIME = 0x100000001b3L;

    /** An open-addressed table, which is quicker to fill than a list is to sort. Zero marks a free slot. */
    private final long[] slots;

    private Exports(long[] keys) {
        this.slots = new long[Integer.highestOneBit(keys.length + 1) << 2];
        for (long key : keys) {
            slots[slotOf(key)] = key;
        }
    }

    /** Each key is the hash of {@code name}, which any reference without a version may use, or of {@code name@version}. */
    public static Exports of(LongStream keys) {
        return new Exports(keys.toArray());
    }

    public static Exports parse(String text) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
        return of(LongStream.generate(bytes::getLong).limit(bytes.remaining() / Long.BYTES));
    }

    public static long hash(String text) {
        return extend(HASH_OF_NOTHING, text);
    }

    public static long extend(long hash, String text) {
        long extended = hash;
        for (byte next : text.getBytes(UTF_8)) {
            extended = extend(extended, next);
        }
        return extended;
    }

    public static long extend(long hash, byte next) {
        return (hash ^ (next & 0xff)) * PRIME;
    }

    public boolean has(long key) {
        return slots[slotOf(key)] != 0;
    }

    private int slotOf(long key) {
        int slot = Long.hashCode(key) & (slots.length - 1);
        while (slots[slot] != 0 && slots[slot] != key) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private long[] sorted() {
        return LongStream.of(slots).filter(key -> key != 0).sorted().toArray();
    }

    public int size() {
        return (int) LongStream.of(slots).filter(key -> key != 0).count();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Exports exports && Arrays.equals(sorted(), exports.sorted());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sorted());
    }

    @Override
    public String toString() {
        long[] sorted = sorted();
        ByteBuffer bytes = ByteBuffer.allocate(sorted.length * Long.BYTES);
        bytes.asLongBuffer().put(sorted);
        return Base64.getUrlEncoder().encodeToString(bytes.array());
    }
}
