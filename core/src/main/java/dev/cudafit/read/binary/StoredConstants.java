package dev.cudafit.read.binary;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.Platform;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds machine code that stores a packed CUDA version through a pointer argument. */
final class StoredConstants {
    private static final byte MOV_IMMEDIATE = (byte) 0xc7;
    private static final byte VIA_RDI = 0x07;
    private static final byte VIA_RCX = 0x01;

    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final long EACH_MOV = 0xc7c7c7c7c7c7c7c7L;
    private static final int MOVZ_MASK = 0xffe00000;
    private static final int MOVZ = 0x52800000;
    private static final int STR_MASK = 0xfffffc1f;
    private static final int STR = 0xb9000000;

    private final Platform platform;
    /** An array is several times faster than a buffer until the optimising compiler has run. */
    private long[] words = {};

    StoredConstants(Platform platform) {
        this.platform = platform;
    }

    /** The versions stored by instructions that begin before {@code end}, last first. */
    List<CudaVersion> versions(ByteBuffer code, int end) {
        List<CudaVersion> versions = new ArrayList<>();
        if (platform.cpu() == Platform.Cpu.AARCH64) {
            for (int at = (Math.min(end, code.limit() - 11) - 1) & ~3; at >= 0; at -= 4) {
                if (isMoveThenStore(code, at)) {
                    CudaVersion.unpack(code.getInt(at) >> 5 & 0xffff).ifPresent(versions::add);
                }
            }
            return versions;
        }
        byte pointer = platform.isWindows() ? VIA_RCX : VIA_RDI;
        int last = Math.min(end, code.limit() - 5) - 1;
        copyWords(code);
        for (int word = previous(words, last >> 3, pointer); word >= 0; word = previous(words, word - 1, pointer)) {
            for (int at = Math.min(last, word * Long.BYTES + 7); at >= word * Long.BYTES; at--) {
                if (code.get(at) == MOV_IMMEDIATE && code.get(at + 1) == pointer) {
                    CudaVersion.unpack(code.getInt(at + 2)).ifPresent(versions::add);
                }
            }
        }
        return versions;
    }

    /** Zeros follow the code. */
    private void copyWords(ByteBuffer code) {
        int whole = code.limit() / Long.BYTES;
        if (words.length < whole + 2) {
            words = new long[whole + 2];
        }
        code.asLongBuffer().get(words, 0, whole);
        Arrays.fill(words, whole, whole + 2, 0);
        for (int at = whole * Long.BYTES; at < code.limit(); at++) {
            words[whole] |= (code.get(at) & 0xffL) << (Byte.SIZE * (at % Long.BYTES));
        }
    }

    /** The last word up to {@code from} in which a store begins. Libraries have tens of megabytes of code. */
    private static int previous(long[] words, int from, byte pointer) {
        long pointers = EACH_BYTE * pointer;
        long above = from < 0 ? 0 : words[from + 1];
        for (int word = from; word >= 0; word--) {
            long own = words[word];
            long differences = (own ^ EACH_MOV) | (((own >>> 8) | (above << 56)) ^ pointers);
            if (((differences - EACH_BYTE) & ~differences & EACH_BYTE << 7) != 0) {
                return word;
            }
            above = own;
        }
        return -1;
    }

    /** {@code mov wN, #version}, then {@code str wN, [xM]} within two instructions. */
    private static boolean isMoveThenStore(ByteBuffer code, int at) {
        int move = code.getInt(at);
        int store = STR | (move & 0x1f);
        return (move & MOVZ_MASK) == MOVZ
                && ((code.getInt(at + 4) & STR_MASK) == store || (code.getInt(at + 8) & STR_MASK) == store);
    }
}
