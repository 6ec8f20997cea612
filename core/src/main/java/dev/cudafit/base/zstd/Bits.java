package dev.cudafit.base.zstd;

import java.nio.ByteBuffer;

/** A bit stream that is read from its end, as zstd's entropy coders write it. Past its beginning it gives zeros. */
final class Bits {
    private final byte[] bytes;
    /** The bytes before this one have not been taken into the window. */
    private int unread;
    /** The next bits, from the highest down. */
    private long window;

    private int inWindow;

    /** The stream is the rest of the buffer. */
    Bits(ByteBuffer stream) {
        this.bytes = new byte[stream.remaining()];
        stream.get(stream.position(), bytes);
        this.unread = bytes.length;
        // The highest set bit of the last byte marks the end.
        read(Byte.SIZE - highestBit(bytes[bytes.length - 1] & 0xff));
    }

    static int highestBit(int value) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
    }

    /** {@code count} bits from bit {@code start} on, the least significant first. */
    static int at(ByteBuffer bytes, int start, int count) {
        long window = 0;
        for (int index = (start + count - 1) >> 3; index >= start >> 3; index--) {
            window = (window << 8) | (index < bytes.limit() ? bytes.get(index) & 0xff : 0);
        }
        return (int) ((window >>> (start & 7)) & ((1L << count) - 1));
    }

    int peek(int count) {
        if (inWindow < count) {
            refill();
        }
        // Java takes a shift by 64 for one by 0.
        return (int) (window >>> 1 >>> (Long.SIZE - 1 - count));
    }

    int read(int count) {
        int value = peek(count);
        skip(count);
        return value;
    }

    /** For bits that were peeked at. */
    void skip(int count) {
        window <<= count;
        inWindow -= count;
    }

    boolean isOverrun() {
        return inWindow < 0;
    }

    private void refill() {
        for (; inWindow <= Long.SIZE - Byte.SIZE && unread > 0; inWindow += Byte.SIZE) {
            window |= (bytes[--unread] & 0xffL) << (Long.SIZE - Byte.SIZE - inWindow);
        }
    }
}
