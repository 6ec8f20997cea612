package dev.cudafit.binary;

import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.Platform;
import java.nio.ByteBuffer;
import java.util.ArrayList;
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

    private StoredConstants() {}

    /** The versions stored by instructions that begin before {@code end}, last first. */
    static List<CudaVersion> versions(ByteBuffer code, int end, Platform platform) {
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
        for (int at = previous(code, last, pointer); at >= 0; at = previous(code, at - 1, pointer)) {
            CudaVersion.unpack(code.getInt(at + 2)).ifPresent(versions::add);
        }
        return versions;
    }

    /** The last store at or before {@code from}. Libraries have tens of megabytes of code, so it tests 8 places at once. */
    private static int previous(ByteBuffer code, int from, byte pointer) {
        int at = from;
        while (at >= Long.BYTES) {
            long differences = (code.getLong(at - 7) ^ EACH_MOV) | (code.getLong(at - 6) ^ EACH_BYTE * pointer);
            if (((differences - EACH_BYTE) & ~differences & EACH_BYTE << 7) != 0) {
                break;
            }
            at -= Long.BYTES;
        }
        while (at >= 0 && !(code.get(at) == MOV_IMMEDIATE && code.get(at + 1) == pointer)) {
            at--;
        }
        return at;
    }

    /** {@code mov wN, #version}, then {@code str wN, [xM]} within two instructions. */
    private static boolean isMoveThenStore(ByteBuffer code, int at) {
        int move = code.getInt(at);
        int store = STR | (move & 0x1f);
        return (move & MOVZ_MASK) == MOVZ
                && ((code.getInt(at + 4) & STR_MASK) == store || (code.getInt(at + 8) & STR_MASK) == store);
    }
}
