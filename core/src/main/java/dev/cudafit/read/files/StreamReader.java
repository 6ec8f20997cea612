package dev.cudafit.read.files;

import dev.cudafit.base.Once;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.Limits;
import dev.cudafit.read.binary.MalformedException;
import dev.cudafit.read.binary.Packing;
import dev.cudafit.read.files.ArchiveReader.Position;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;

/** Reads compressed files, and the archives that can only be read from front to back: tar, cpio and Debian's. */
final class StreamReader {
    private static final Set<Packing> WITH_MEMBERS = Set.of(Packing.TAR, Packing.CPIO, Packing.DEB);
    private static final int BUFFER = 64 << 10;

    private static final Supplier<Optional<Unpacker>> UNPACKER = Once.of(() ->
            ServiceLoader.load(Unpacker.class, Unpacker.class.getClassLoader()).findFirst());

    private final ArchiveReader archive;
    private int compressions;

    StreamReader(ArchiveReader archive) {
        this.archive = archive;
    }

    void read(InputStream source, Position at) throws IOException {
        ExpansionBudget.checkArchive(Math.max(at.way().size(), compressions), at.directories());
        BufferedInputStream in = new BufferedInputStream(source, BUFFER);
        Optional<Packing> found = Packing.of(headOf(in));
        if (found.isEmpty() || !(found.get().isCompression() || WITH_MEMBERS.contains(found.get()))) {
            skip(
                    at,
                    Skipped.Kind.PACKED,
                    found.map(String::valueOf).orElse("an archive of a kind")
                            + (found.isPresent() ? ", which" : " that") + " cudafit does not read");
            return;
        }
        Packing packing = found.get();
        if (packing == Packing.GZIP) {
            readDecompressed(new GZIPInputStream(new Metered(in, (bytes, offset, count) -> {}), BUFFER), at);
        } else if (UNPACKER.get().isEmpty()) {
            skip(at, Skipped.Kind.PACKED_WITHOUT_READER, packing + ", which only cudafit-archives reads");
        } else if (packing.isCompression()) {
            readDecompressed(
                    UNPACKER.get().get().decompress(packing, new Metered(in, (bytes, offset, count) -> {})), at);
        } else {
            readMembers(UNPACKER.get().get(), packing, in, at);
        }
    }

    private void readMembers(Unpacker unpacker, Packing packing, InputStream in, Position at) throws IOException {
        List<NativeFile> files = archive.harvest.files;
        int first = files.size();
        ArchiveLinks links = new ArchiveLinks();
        unpacker.forEachFile(packing, in, new Unpacker.Visitor() {
            @Override
            public void visit(String name, long size, InputStream contents) throws IOException {
                archive.budget.admitEntries(1);
                readMember(contents, OptionalLong.of(size), at.entry(name.replaceFirst("^(\\.?/)+", "")));
            }

            @Override
            public void link(String name, String target) {
                links.add(name, target);
            }
        });
        files.subList(first, files.size()).replaceAll(links::mark);
    }

    /** A compressed archive is one level, as in {@code app.tar.gz!/libk.so}; any other file is the only entry. */
    private void readDecompressed(InputStream decompressed, Position at) throws IOException {
        try (decompressed) {
            compressions++;
            BufferedInputStream in = new BufferedInputStream(
                    new Metered(decompressed, (bytes, offset, count) -> archive.budget.admitStreamed(count)), BUFFER);
            if (Format.of(headOf(in)) == Format.PACKED) {
                read(in, at);
            } else {
                readMember(
                        in,
                        OptionalLong.empty(),
                        at.entry(FileNames.withoutCompression(NativeFile.lastName(at.path()))));
            }
        }
    }

    private void readMember(InputStream source, OptionalLong size, Position at) throws IOException {
        if (at.path().endsWith(".class")) {
            archive.harvest.others.addClass(at.path());
            archive.harvest.others.searchClass(at.path(), source);
            return;
        }
        BufferedInputStream in = new BufferedInputStream(source, Format.HEAD_BYTES);
        Bytes head = headOf(in);
        Format format;
        try {
            format = FileNames.formatOf(at.path(), head, false);
            if (!archive.harvest.wants(at.path(), format, head)) {
                return;
            }
            if (size.orElse(0) > Limits.ENTRY_BYTES && format != Format.PACKED) {
                throw new MalformedException("refused as too large");
            }
        } catch (MalformedException e) {
            archive.budget.admitNative();
            archive.harvest.fail(at.path(), e);
            return;
        }
        if (format == Format.PACKED) {
            archive.readEntry(in, size, format, at);
        } else {
            archive.budget.admitNative();
            archive.readEntry(
                    new Metered(in, (bytes, offset, count) -> archive.budget.admitBytes(count)), size, format, at);
        }
    }

    private void skip(Position at, Skipped.Kind kind, String reason) throws IOException {
        archive.budget.admitNative();
        archive.harvest.skipPacked(at.path(), kind, reason);
    }

    private static Bytes headOf(BufferedInputStream in) throws IOException {
        in.mark(Format.HEAD_BYTES);
        Bytes head = Bytes.of(in.readNBytes(Format.HEAD_BYTES));
        in.reset();
        return head;
    }
}
