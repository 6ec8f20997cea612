package dev.cudafit.read.binary;

import static dev.cudafit.read.binary.Needles.hash;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * Finds several byte strings in one pass. It samples four bytes at a stride that no match can fall between, so the
 * longer the shortest string, the less it looks at.
 */
public final class ByteSearch {
    private static final int CHUNK = 128 << 10;

    private final Bytes bytes;
    private final Needles needles;
    /** The chunk. Until the optimising compiler has run, an array is several times faster than a view. */
    private final int[] words;

    private long chunkStart;
    private int chunkLength;

    /** Where a string begins, and its index among those searched for. */
    public record Hit(long offset, int needle) {}

    /** Each needle has a character for each byte, and seven at least, so that it covers an aligned word. */
    public ByteSearch(Bytes bytes, String... needles) {
        this(bytes, new Needles(needles));
    }

    ByteSearch(Bytes bytes, Needles needles) {
        this.bytes = bytes;
        this.needles = needles;
        this.words = new int[(int) Math.min(CHUNK, bytes.size()) / Integer.BYTES + 1];
    }

    /** The first match that begins at or after {@code from}. */
    public Optional<Hit> next(long from) throws IOException {
        long position = from;
        while (position < bytes.size()) {
            if (position < chunkStart || position >= endOfStarts()) {
                readChunk(position);
            }
            Optional<Hit> hit = inChunk((int) (position - chunkStart), (int) (endOfStarts() - chunkStart));
            if (hit.isPresent()) {
                return hit;
            }
            position = endOfStarts();
        }
        return Optional.empty();
    }

    private void readChunk(long start) throws IOException {
        ByteBuffer chunk = bytes.borrow(start, CHUNK);
        chunkStart = start;
        chunkLength = chunk.limit();
        int whole = chunkLength / Integer.BYTES;
        chunk.asIntBuffer().get(words, 0, whole);
        words[whole] = 0;
        for (int at = whole * Integer.BYTES; at < chunkLength; at++) {
            words[whole] |= (chunk.get(at) & 0xff) << (Byte.SIZE * (at % Integer.BYTES));
        }
    }

    /** A match that begins later might run past the chunk, so it is left to the next one. */
    private long endOfStarts() {
        long end = chunkStart + chunkLength;
        return end == bytes.size() ? end : end - needles.longest;
    }

    private Optional<Hit> inChunk(int first, int end) {
        int count = chunkLength / Integer.BYTES;
        int stride = needles.stride;
        int step = stride / Integer.BYTES;
        for (int word = nextSample((first + stride - 1) / Integer.BYTES, step, count);
                word < count;
                word = nextSample(word + step, step, count)) {
            for (Needles.Place place = needles.firstPlaceLike(words[word]); place != null; place = place.next()) {
                int start = word * Integer.BYTES - place.shift();
                if (place.word() == words[word] && start >= first && start < end && matches(place.needle(), start)) {
                    return Optional.of(new Hit(chunkStart + start, place.index()));
                }
            }
        }
        return Optional.empty();
    }

    /** Four samples share a branch, since nearly all miss. */
    @SuppressWarnings("ShortCircuitBoolean")
    private int nextSample(int from, int step, int count) {
        int[] data = words;
        boolean[] wanted = needles.sampled;
        int at = from;
        int lastOfFour = count - 3 * step;
        while (at < lastOfFour
                && !(wanted[hash(data[at])]
                        | wanted[hash(data[at + step])]
                        | wanted[hash(data[at + 2 * step])]
                        | wanted[hash(data[at + 3 * step])])) {
            at += 4 * step;
        }
        while (at < count && !wanted[hash(data[at])]) {
            at += step;
        }
        return at;
    }

    private boolean matches(byte[] needle, int start) {
        int at = start;
        for (byte next : needle) {
            if (at == chunkLength || (byte) (words[at >> 2] >> (Byte.SIZE * (at & 3))) != next) {
                return false;
            }
            at++;
        }
        return true;
    }
}
