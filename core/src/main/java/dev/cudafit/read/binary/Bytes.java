package dev.cudafit.read.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cudafit.base.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicLong;

/** A window on a file or an array, read on demand. Every access is checked against the window's end. */
public final class Bytes {
    private final Source source;
    private final long start;
    private final long size;

    /** The most that can be {@linkplain #borrow borrowed} at once. */
    static final int LARGEST_LOAN = 132 << 10;

    interface Source {
        void fill(byte[] into, int length, long position) throws IOException;

        ByteBuffer lend(int length, long position) throws IOException;
    }

    private static final class InMemory implements Source {
        private final byte[] array;

        InMemory(byte[] array) {
            this.array = array;
        }

        @Override
        public void fill(byte[] into, int length, long position) {
            System.arraycopy(array, (int) position, into, 0, length);
        }

        @Override
        public ByteBuffer lend(int length, long position) {
            return ByteBuffer.wrap(array).slice((int) position, length);
        }
    }

    /** The refusal is no {@link MalformedException}, which a search would take for one false start. */
    private record Bounded(Source source, AtomicLong left) implements Source {
        @Override
        public void fill(byte[] into, int length, long position) throws IOException {
            spend(length);
            source.fill(into, length, position);
        }

        @Override
        public ByteBuffer lend(int length, long position) throws IOException {
            spend(length);
            return source.lend(length, position);
        }

        private void spend(int length) throws IOException {
            if (left.addAndGet(-length) < 0) {
                throw new IOException(
                        "corrupt: its parts overlap, and add up to more than " + Limits.READ_RATIO + " times its size");
            }
        }
    }

    private Bytes(Source source, long start, long size) {
        this.source = source;
        this.start = start;
        this.size = size;
    }

    public static Bytes of(byte[] array) {
        return whole(new InMemory(array), array.length);
    }

    public static Bytes of(FileChannel channel) throws IOException {
        long size = channel.size();
        return whole(new PagedFile(channel, size), size);
    }

    private static Bytes whole(Source source, long size) {
        AtomicLong left = new AtomicLong(Limits.READ_ALLOWANCE + Math.min(size, 1L << 48) * Limits.READ_RATIO);
        return new Bytes(new Bounded(source, left), 0, size);
    }

    public long size() {
        return size;
    }

    /** Where this window begins, counted from the beginning of {@code outer}. */
    long offsetIn(Bytes outer) {
        return start - outer.start;
    }

    /** {@code what} names the part, for the error when it does not fit. Negative numbers are huge unsigned ones. */
    public Bytes slice(long offset, long length, String what) throws MalformedException {
        if (offset < 0 || length < 0 || offset > size || length > size - offset) {
            throw new MalformedException("cut short or corrupt: " + what + " claims " + Long.toUnsignedString(length)
                    + " bytes at offset " + Long.toUnsignedString(offset) + ", and there are only " + size);
        }
        return new Bytes(source, start + offset, length);
    }

    public Bytes from(long offset, String what) throws MalformedException {
        return slice(offset, offset < 0 ? 0 : Math.max(0, size - offset), what);
    }

    /** Returns a little-endian copy. */
    public ByteBuffer read(long offset, long length, String what) throws IOException {
        return ByteBuffer.wrap(slice(offset, length, what).toArray(what)).order(ByteOrder.LITTLE_ENDIAN);
    }

    public ByteBuffer readAll(String what) throws IOException {
        return read(0, size, what);
    }

    /** Reads as much of the range as there is. */
    public ByteBuffer peek(long offset, int length) throws IOException {
        return ByteBuffer.wrap(peekArray(offset, length)).order(ByteOrder.LITTLE_ENDIAN);
    }

    byte[] peekArray(long offset, int length) throws IOException {
        return slice(offset, Math.min(length, Math.max(0, size - offset)), "a field")
                .toArray("a field");
    }

    /** Like {@link #peek}, with one character for each byte. */
    public String peekText(long offset, int length) throws IOException {
        return new String(peekArray(offset, length), ISO_8859_1);
    }

    /** Reads into a reused array, and returns how many bytes there were. */
    int fill(byte[] chunk, long offset) throws IOException {
        int length = (int) Math.min(chunk.length, size - offset);
        source.fill(chunk, length, start + offset);
        return length;
    }

    /** Like {@link #peek}, without a copy, for passes over megabytes. The buffer lasts until this thread borrows another. */
    ByteBuffer borrow(long offset, int length) throws IOException {
        Bytes part = slice(offset, Math.min(length, Math.max(0, size - offset)), "a field");
        return source.lend((int) part.size, part.start).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads a NUL-terminated UTF-8 string. */
    public String string(long offset) throws IOException {
        Bytes rest = from(offset, "a name");
        for (int length = 256; length <= Limits.NAME_BYTES; length *= 16) {
            byte[] text = rest.peekArray(0, length);
            for (int end = 0; end < text.length; end++) {
                if (text[end] == 0) {
                    return new String(text, 0, end, UTF_8);
                }
            }
        }
        throw MalformedException.corrupt("a name has no end");
    }

    /** The window from front to back. Closing it closes nothing. */
    public InputStream stream() {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                return position < size ? peekArray(position++, 1)[0] & 0xff : -1;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (position == size && length > 0) {
                    return -1;
                }
                byte[] part = peekArray(position, Math.min(length, Limits.NAME_BYTES));
                System.arraycopy(part, 0, into, offset, part.length);
                position += part.length;
                return part.length;
            }
        };
    }

    /** A copy in memory, for a table that is read all over. */
    public Bytes buffered(String what) throws IOException {
        return of(toArray(what));
    }

    byte[] toArray(String what) throws IOException {
        byte[] copy = new byte[sizeInMemory(what)];
        fill(copy, 0);
        return copy;
    }

    private int sizeInMemory(String what) throws MalformedException {
        if (size > Limits.TABLE_BYTES) {
            throw new MalformedException("too large: " + what + " has " + Words.number(size)
                    + " bytes, and the limit is " + Words.number(Limits.TABLE_BYTES));
        }
        return (int) size;
    }
}
