package dev.cudafit.read.binary;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * Reads a file by position: a map would count towards memory, and crash if the file shrank. Headers and names are read a
 * few bytes at a time and lie close together, so small reads share pages. It is for one thread.
 */
final class PagedFile implements Bytes.Source {
    private static final int PAGE_BYTES = 2048;
    private static final int SLOTS = 8;
    /** The system writes into such a buffer itself, and into an array only by way of one. */
    private static final ThreadLocal<ByteBuffer> LOAN =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(Bytes.LARGEST_LOAN));

    private final FileChannel channel;
    private final long size;
    private final byte[][] pages = new byte[SLOTS][];
    private final long[] starts = new long[SLOTS];

    PagedFile(FileChannel channel, long size) {
        this.channel = channel;
        this.size = size;
        Arrays.fill(starts, -1);
    }

    @Override
    public void fill(byte[] into, int length, long position) throws IOException {
        if (length >= PAGE_BYTES) {
            read(ByteBuffer.wrap(into, 0, length), position);
            return;
        }
        for (int done = 0; done < length; ) {
            int within = (int) ((position + done) % PAGE_BYTES);
            int count = Math.min(length - done, PAGE_BYTES - within);
            System.arraycopy(page(position + done - within), within, into, done, count);
            done += count;
        }
    }

    @Override
    public ByteBuffer lend(int length, long position) throws IOException {
        ByteBuffer buffer = LOAN.get().clear().limit(length);
        read(buffer, position);
        return buffer.flip();
    }

    private byte[] page(long start) throws IOException {
        int slot = (int) (start / PAGE_BYTES % SLOTS);
        if (starts[slot] != start) {
            if (pages[slot] == null) {
                pages[slot] = new byte[PAGE_BYTES];
            }
            starts[slot] = -1;
            read(ByteBuffer.wrap(pages[slot], 0, (int) Math.min(PAGE_BYTES, size - start)), start);
            starts[slot] = start;
        }
        return pages[slot];
    }

    private void read(ByteBuffer buffer, long position) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer, position + buffer.position()) < 0) {
                throw new MalformedException("cut short while it was being read");
            }
        }
    }
}
