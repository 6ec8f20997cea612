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
        for (int at = Math.min(end, code.limit() - 5) - 1; at >= 0; at--) {
            if (code.get(at) == MOV_IMMEDIATE && code.get(at + 1) == pointer) {
                CudaVersion.unpack(code.getInt(at + 2)).ifPresent(versions::add);
            }
        }
        return versions;
    }

    /** {@code mov wN, #version}, then {@code str wN, [xM]} within two instructions. */
    private static boolean isMoveThenStore(ByteBuffer code, int at) {
        int move = code.getInt(at);
        int store = STR | (move & 0x1f);
        return (move & MOVZ_MASK) == MOVZ
                && ((code.getInt(at + 4) & STR_MASK) == store || (code.getInt(at + 8) & STR_MASK) == store);
    }
}
