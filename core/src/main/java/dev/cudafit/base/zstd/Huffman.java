package dev.cudafit.base.zstd;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The code of a block's literals. */
final class Huffman {
    private final int longest;
    private final byte[] symbols;
    private final byte[] lengths;

    /** Reads the code's description, and moves past it. The last symbol's weight is whatever completes the code. */
    Huffman(ByteBuffer in) {
        int[] weights = new int[256];
        int count = readWeights(in, weights);
        int sum = 0;
        for (int symbol = 0; symbol < count; symbol++) {
            sum += (1 << weights[symbol]) >> 1;
        }
        longest = Bits.highestBit(sum) + 1;
        Zstd.require(longest >= 1 && longest <= 11);
        weights[count] = Bits.highestBit((1 << longest) - sum) + 1;
        symbols = new byte[1 << longest];
        lengths = new byte[1 << longest];
        // The symbols of one weight lie together, the lightest first.
        int[] starts = new int[longest + 2];
        for (int symbol = 0; symbol <= count; symbol++) {
            starts[weights[symbol] + 1] += (1 << weights[symbol]) >> 1;
        }
        for (int weight = 1; weight <= longest; weight++) {
            Arrays.fill(lengths, starts[weight], starts[weight] + starts[weight + 1], (byte) (longest + 1 - weight));
            starts[weight + 1] += starts[weight];
        }
        for (int symbol = 0; symbol <= count; symbol++) {
            int start = starts[weights[symbol]];
            starts[weights[symbol]] += (1 << weights[symbol]) >> 1;
            Arrays.fill(symbols, start, starts[weights[symbol]], (byte) symbol);
        }
    }

    private static int readWeights(ByteBuffer in, int[] weights) {
        int header = in.get() & 0xff;
        if (header >= 128) {
            int count = header - 127;
            ByteBuffer nibbles = Zstd.take(in, (count + 1) / 2);
            Arrays.setAll(weights, i -> i < count ? (nibbles.get(i / 2) >> (i % 2 == 0 ? 4 : 0)) & 0xf : 0);
            return count;
        }
        ByteBuffer packed = Zstd.take(in, header);
        Fse table = Fse.read(packed);
        Bits bits = new Bits(packed);
        int[] states = {bits.read(table.accuracy), bits.read(table.accuracy)};
        int count = 0;
        while (!bits.isOverrun()) {
            weights[count] = table.symbol(states[count % 2]);
            states[count % 2] = table.next(states[count % 2], bits);
            count++;
        }
        weights[count] = table.symbol(states[count % 2]);
        return count + 1;
    }

    void decode(ByteBuffer stream, byte[] out, int from, int to) {
        Bits bits = new Bits(stream);
        for (int at = from; at < to; at++) {
            int code = bits.peek(longest);
            out[at] = symbols[code];
            bits.skip(lengths[code]);
        }
    }
}
