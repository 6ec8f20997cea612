package dev.cudafit.read.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cudafit.base.Capability;
import dev.cudafit.base.CodeTarget;
import dev.cudafit.base.PtxIsa;
import dev.cudafit.model.code.CodeEntry;
import dev.cudafit.model.code.Container;
import dev.cudafit.result.CodeKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One fatbin container, read from its entry headers. The layout is in docs/formats.md. */
record Fatbin(Container container, long size) {
    static final String MAGIC = "P\355U\272";
    /** The magic number, version 1 and a header of 16 bytes. */
    static final String SIGNATURE = MAGIC + "\001\000\020\000";

    private static final long SIGNATURE_WORD = ByteBuffer.wrap(SIGNATURE.getBytes(ISO_8859_1))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getLong();
    private static final int HEADER_BYTES = 16;
    private static final int ENTRY_BYTES = 64;
    private static final long FLAG_LZ4 = 0x2000;
    private static final long FLAG_ZSTD = 0x8000;
    private static final long FLAG_EXACT = 0x100000;
    private static final long FLAG_FAMILY = 0x200000;

    /** In a file with more containers than this, one that is wrongly taken to have kernels decides nothing. */
    private static final int CLOSELY_READ = 32;

    /** Reads the container that {@code bytes} begins with, after {@code earlier} others. */
    static Fatbin read(Bytes bytes, int earlier) throws IOException {
        ByteBuffer header = bytes.read(0, HEADER_BYTES, "a fatbin header");
        if (header.getLong(0) != SIGNATURE_WORD) {
            throw MalformedException.corrupt("there is no valid fatbin header where one should begin");
        }
        Bytes body = bytes.slice(HEADER_BYTES, header.getLong(8), "a fatbin");
        List<Payload> payloads = new ArrayList<>();
        for (long at = 0; at < body.size(); ) {
            ByteBuffer entry = body.read(at, ENTRY_BYTES, "a fatbin entry's header");
            long headerSize = Integer.toUnsignedLong(entry.getInt(4));
            if (headerSize < ENTRY_BYTES || entry.getLong(8) == 0) {
                throw MalformedException.corrupt("a fatbin entry has a header of " + headerSize
                        + " bytes and a payload of " + Long.toUnsignedString(entry.getLong(8)));
            }
            if (payloads.size() == Limits.ENTRIES_PER_CONTAINER) {
                throw MalformedException.corrupt("a fatbin has more than " + payloads.size() + " entries");
            }
            Bytes payload = body.slice(at + headerSize, entry.getLong(8), "a fatbin entry");
            CodeEntry code = describe(entry);
            boolean isStored = code.compression() == CodeEntry.Compression.NONE;
            payloads.add(new Payload(code, payload, isStored ? payload.size() : entry.getLong(56), entry.getChar(24)));
            at += headerSize + payload.size();
        }
        return new Fatbin(Payload.container(payloads, earlier < CLOSELY_READ), HEADER_BYTES + body.size());
    }

    /** Reads a section or file that holds containers back to back, with zeros for padding. */
    static void readAll(Bytes bytes, ContainerSink sink) throws IOException {
        long at = 0;
        int count = 0;
        while (at < bytes.size()) {
            if (bytes.peek(at, 1).get() == 0) {
                at += zeros(bytes.peek(at, 4096));
            } else {
                Fatbin fatbin = read(bytes.from(at, "a fatbin"), count++);
                sink.accept(fatbin.container(), at);
                at += fatbin.size();
            }
        }
    }

    /** Takes each container with its offset. */
    interface ContainerSink {
        void accept(Container container, long offset) throws IOException;
    }

    private static int zeros(ByteBuffer buffer) {
        int count = 0;
        while (count < buffer.limit() && buffer.get(count) == 0) {
            count++;
        }
        return count;
    }

    private static CodeEntry describe(ByteBuffer entry) throws MalformedException {
        CodeKind kind = switch (entry.getChar(0)) {
            case 0 -> throw MalformedException.corrupt("a fatbin entry has no kind");
            case 1 -> CodeKind.PTX;
            case 2 -> CodeKind.CUBIN;
            case 8 -> CodeKind.LTO_IR;
            case 64 -> CodeKind.RELOCATABLE_PTX;
            default -> CodeKind.UNRECOGNISED;
        };
        int sm = entry.getInt(28);
        if (sm < (kind == CodeKind.UNRECOGNISED ? 0 : 10) || sm > 999) {
            throw MalformedException.corrupt("a fatbin entry names architecture " + Integer.toUnsignedString(sm));
        }
        long flags = entry.getLong(40);
        CodeTarget.Reach reach = (flags & FLAG_EXACT) != 0
                ? CodeTarget.Reach.EXACT
                : (flags & FLAG_FAMILY) != 0 ? CodeTarget.Reach.FAMILY : CodeTarget.Reach.PORTABLE;
        CodeEntry.Compression compression = (flags & FLAG_ZSTD) != 0
                ? CodeEntry.Compression.ZSTD
                : (flags & FLAG_LZ4) != 0 ? CodeEntry.Compression.LZ4 : CodeEntry.Compression.NONE;
        Optional<PtxIsa> isa =
                kind == CodeKind.PTX ? Optional.of(new PtxIsa(entry.getChar(26), entry.getChar(24))) : Optional.empty();
        return new CodeEntry(kind, new CodeTarget(Capability.ofSm(sm), reach), isa, compression);
    }
}
