package dev.cudafit.binary;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Unpacks the beginning of an LZ4 block. Libraries unpack a whole one, and a cubin's header is 64 bytes of megabytes. */
final class Lz4 {
    private static final int SHORTEST_MATCH = 4;

    private Lz4() {}

    static Bytes prefix(Bytes block, int length) throws IOException {
        // A run of literals is preceded by its whole length, a byte for every 255.
        ByteBuffer in = block.peek(0, 2 * length + 4096);
        byte[] out = new byte[length];
        int written = 0;
        while (written < length) {
            int token = in.get() & 0xff;
            int literals = Math.min(run(in, token >> 4), length - written);
            in.get(out, written, literals);
            written += literals;
            if (written < length) {
                int distance = in.getChar();
                int end = Math.min(length, written + run(in, token & 0xf) + SHORTEST_MATCH);
                if (distance == 0 || distance > written) {
                    throw MalformedException.corrupt("compressed GPU code refers to bytes before its beginning");
                }
                for (; written < end; written++) {
                    out[written] = out[written - distance];
                }
            }
        }
        return Bytes.of(out);
    }

    private static int run(ByteBuffer in, int nibble) {
        int length = nibble;
        for (int more = nibble == 0xf ? 0xff : 0; more == 0xff; length += more) {
            more = in.get() & 0xff;
        }
        return length;
    }
}
