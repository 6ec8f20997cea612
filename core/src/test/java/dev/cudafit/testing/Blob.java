package dev.cudafit.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** A growing little-endian buffer. */
final class Blob {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    Blob u8(int value) {
        out.write(value);
        return this;
    }

    Blob u16(int value) {
        return u8(value).u8(value >> 8);
    }

    Blob u32(long value) {
        return u16((int) value).u16((int) (value >> 16));
    }

    Blob u64(long value) {
        return u32(value).u32(value >> 32);
    }

    Blob bytes(byte[] bytes) {
        out.writeBytes(bytes);
        return this;
    }

    /** Appends a NUL-terminated string, and returns where it begins. */
    int string(String text) {
        int start = size();
        bytes(text.getBytes(UTF_8)).u8(0);
        return start;
    }

    Blob padTo(int size) {
        return bytes(new byte[size - size()]);
    }

    Blob align(int multiple) {
        return padTo((size() + multiple - 1) / multiple * multiple);
    }

    int size() {
        return out.size();
    }

    byte[] toBytes() {
        return out.toByteArray();
    }
}
