package dev.cudafit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds fatbin containers whose payloads are only as real as the reader needs. */
public final class Fatbins {
    private static final Pattern ENTRY =
            Pattern.compile("(sm|compute|lto|tile)_(\\d+)([af]?)(?::(\\d+)\\.(\\d+))?(\\+zstd)?");

    private Fatbins() {}

    /** Entries read {@code sm_80}, {@code sm_90a}, {@code sm_80+zstd}, {@code compute_80:8.3} (ISA) or {@code lto_90}. */
    public static byte[] container(String toolkit, String... entries) {
        return build(toolkit, true, entries);
    }

    /** What nvcc's link step adds. */
    public static byte[] withoutKernels(String toolkit, String... entries) {
        return build(toolkit, false, entries);
    }

    public static byte[] join(byte[]... parts) {
        Blob all = new Blob();
        Stream.of(parts).forEach(all::bytes);
        return all.toBytes();
    }

    /** A bare cubin in the ABI of CUDA 12, which states its toolkit in the header. */
    public static byte[] cubin(String toolkit, int sm) {
        return cubin(toolkit, sm, true);
    }

    private static byte[] cubin(String toolkit, int sm, boolean hasKernels) {
        byte[] elf = new ElfFile()
                .section(hasKernels ? ".text.kernel" : ".nv.info", new byte[16])
                .toBytes();
        ByteBuffer.wrap(elf)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(7, (byte) 0x33)
                .put(8, (byte) 7)
                .putChar(18, (char) 190)
                .putInt(20, Integer.parseInt(toolkit.replace(".", "")))
                .putInt(48, sm);
        return elf;
    }

    private static byte[] build(String toolkit, boolean hasKernels, String... entries) {
        Blob body = new Blob();
        for (String text : entries) {
            Matcher entry = ENTRY.matcher(text);
            if (!entry.matches()) {
                throw new IllegalArgumentException(text);
            }
            int sm = Integer.parseInt(entry.group(2));
            int kind = Map.of("compute", 1, "sm", 2, "lto", 8, "tile", 128).get(entry.group(1));
            boolean isPacked = entry.group(6) != null;
            byte[] contents =
                    kind == 2 ? cubin(toolkit, sm, hasKernels) : (hasKernels ? ".entry k(){}" : " ").getBytes(UTF_8);
            byte[] payload = new Blob().bytes(contents).align(8).toBytes();
            long flags = 0x11
                    | (isPacked ? 0x8000 : 0)
                    | Map.of("", 0, "a", 0x100000, "f", 0x200000).get(entry.group(3));
            body.u16(kind)
                    .u16(0x0101)
                    .u32(64)
                    .u64(payload.length)
                    .u32(isPacked ? payload.length : 0)
                    .u32(0)
                    .u16(kind == 1 ? Integer.parseInt(entry.group(5)) : 7)
                    .u16(kind == 1 ? Integer.parseInt(entry.group(4)) : 1)
                    .u32(sm)
                    .u64(0)
                    .u64(flags)
                    .u64(0)
                    .u64(isPacked ? 9000 : 0)
                    .bytes(payload);
        }
        return new Blob()
                .u32(0xba55ed50L)
                .u16(1)
                .u16(16)
                .u64(body.size())
                .bytes(body.toBytes())
                .toBytes();
    }
}
