package dev.cudafit.base.zstd;

import static java.util.Objects.requireNonNull;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Unpacks one frame. */
public final class Zstd {
    private static final int MAGIC = 0xfd2fb528;
    private static final int[] LITERAL_BITS = {1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    private static final int[] MATCH_BITS = {1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

    /** For literal lengths, offsets and match lengths. */
    private static final List<Fse> PREDEFINED = List.of(
            new Fse(
                    6, 4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1,
                    -1, -1, -1, -1),
            new Fse(
                    5,
                    IntStream.range(0, 29)
                            .map(code -> code >= 24 ? -1 : code >= 6 && code <= 8 ? 2 : 1)
                            .toArray()),
            new Fse(
                    6,
                    IntStream.range(0, 53)
                            .map(code ->
                                    code >= 46 ? -1 : code == 1 ? 4 : code == 2 ? 3 : code >= 3 && code <= 8 ? 2 : 1)
                            .toArray()));

    private final byte[] out;
    private int written;
    private final Fse[] tables = PREDEFINED.toArray(Fse[]::new);
    private final int[] recentOffsets = {1, 4, 8};
    private @Nullable Huffman huffman;

    private Zstd(int size) {
        this.out = new byte[size];
    }

    /** Empty if the frame is corrupt, or does not hold exactly {@code size} bytes. */
    public static Optional<byte[]> unpack(ByteBuffer frame, int size) {
        Zstd zstd = new Zstd(size);
        try {
            zstd.frame(frame.order(ByteOrder.LITTLE_ENDIAN));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
            return Optional.empty();
        }
        return zstd.written < size ? Optional.empty() : Optional.of(zstd.out);
    }

    static void require(boolean isValid) {
        if (!isValid) {
            throw new IllegalArgumentException("corrupt zstd frame");
        }
    }

    static ByteBuffer take(ByteBuffer in, int length) {
        ByteBuffer part = in.slice(in.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        in.position(in.position() + length);
        return part;
    }

    private void frame(ByteBuffer in) {
        require(in.getInt() == MAGIC);
        int descriptor = in.get() & 0xff;
        require((descriptor & 3) == 0);
        boolean isOneSegment = (descriptor & 0x20) != 0;
        take(in, descriptor >> 6 == 0 ? 1 : (1 << (descriptor >> 6)) + (isOneSegment ? 0 : 1));
        for (boolean isLast = false; !isLast; ) {
            int header = Bits.at(take(in, 3), 0, 24);
            isLast = (header & 1) != 0;
            switch ((header >> 1) & 3) {
                case 0 -> append(copy(in, header >> 3), 0, header >> 3);
                case 1 -> append(repeated(in.get(), header >> 3), 0, header >> 3);
                case 2 -> block(take(in, header >> 3));
                default -> require(false);
            }
        }
    }

    private void append(byte[] bytes, int from, int count) {
        System.arraycopy(bytes, from, out, written, count);
        written += count;
    }

    private byte[] copy(ByteBuffer in, int count) {
        byte[] bytes = room(count);
        in.get(bytes);
        return bytes;
    }

    private byte[] room(int count) {
        require(count <= out.length - written);
        return new byte[count];
    }

    private byte[] repeated(byte value, int count) {
        byte[] bytes = room(count);
        Arrays.fill(bytes, value);
        return bytes;
    }

    private void block(ByteBuffer in) {
        byte[] literals = literals(in);
        int used = 0;
        int count = in.get() & 0xff;
        count = count == 255 ? in.getChar() + 0x7f00 : count >= 128 ? ((count - 128) << 8) + (in.get() & 0xff) : count;
        if (count > 0) {
            int modes = in.get();
            for (int i = 0; i < tables.length; i++) {
                tables[i] = switch ((modes >> (6 - 2 * i)) & 3) {
                    case 0 -> PREDEFINED.get(i);
                    case 1 -> Fse.ofOne(in.get() & 0xff);
                    case 2 -> Fse.read(in);
                    default -> tables[i];
                };
            }
            used = sequences(new Bits(in), count, literals);
        }
        append(literals, used, literals.length - used);
    }

    private byte[] literals(ByteBuffer in) {
        int type = in.get(0) & 3;
        int format = (in.get(0) >> 2) & 3;
        if (type < 2) {
            int size = format % 2 == 0
                    ? Bits.at(take(in, 1), 3, 5)
                    : Bits.at(take(in, format == 1 ? 2 : 3), 4, format == 1 ? 12 : 20);
            return type == 0 ? copy(in, size) : repeated(in.get(), size);
        }
        int width = Math.max(10, 6 + 4 * format);
        ByteBuffer header = take(in, (4 + 2 * width) / 8);
        byte[] literals = room(Bits.at(header, 4, width));
        ByteBuffer packed = take(in, Bits.at(header, 4 + width, width));
        huffman = type == 2 ? new Huffman(packed) : huffman;
        require(huffman != null);
        int streams = format == 0 ? 1 : 4;
        ByteBuffer sizes = take(packed, 2 * (streams - 1));
        int share = (literals.length + streams - 1) / streams;
        for (int i = 0; i < streams; i++) {
            ByteBuffer stream = take(packed, sizes.hasRemaining() ? sizes.getChar() : packed.remaining());
            requireNonNull(huffman).decode(stream, literals, i * share, Math.min(literals.length, (i + 1) * share));
        }
        return literals;
    }

    /** Returns how many of the literals they took. */
    private int sequences(Bits bits, int count, byte[] literals) {
        Fse literalLengths = tables[0];
        Fse offsets = tables[1];
        Fse matchLengths = tables[2];
        int literalState = bits.read(literalLengths.accuracy);
        int offsetState = bits.read(offsets.accuracy);
        int matchState = bits.read(matchLengths.accuracy);
        int used = 0;
        for (int i = 0; i < count; i++) {
            int offsetCode = offsets.symbol(offsetState);
            require(offsetCode < 31);
            int offsetValue = (1 << offsetCode) + bits.read(offsetCode);
            int matchLength = 3 + length(matchLengths.symbol(matchState), 32, MATCH_BITS, bits);
            int literalLength = length(literalLengths.symbol(literalState), 16, LITERAL_BITS, bits);
            literalState = literalLengths.next(literalState, bits);
            matchState = matchLengths.next(matchState, bits);
            offsetState = offsets.next(offsetState, bits);
            append(literals, used, literalLength);
            used += literalLength;
            repeat(offset(offsetValue, literalLength), matchLength);
        }
        return used;
    }

    /** A match may reach into its own copy, so each step takes only what is there already. */
    private void repeat(int offset, int length) {
        require(offset > 0);
        int from = written - offset;
        for (int end = written + length; written < end; ) {
            append(out, from, Math.min(written - from, end - written));
        }
    }

    /** The first codes are lengths themselves. Each later one covers a range, which begins where the last one ends. */
    private static int length(int code, int direct, int[] widths, Bits bits) {
        if (code < direct) {
            return code;
        }
        int base = direct;
        for (int i = 0; i < code - direct; i++) {
            base += 1 << widths[i];
        }
        return base + bits.read(widths[code - direct]);
    }

    private int offset(int value, int literalLength) {
        int recent = value > 3 ? -1 : value - (literalLength == 0 ? 0 : 1);
        int offset = recent < 0 ? value - 3 : recent == 3 ? recentOffsets[0] - 1 : recentOffsets[recent];
        System.arraycopy(recentOffsets, 0, recentOffsets, 1, recent < 0 ? 2 : Math.min(recent, 2));
        recentOffsets[0] = offset;
        return offset;
    }
}
