package dev.cudafit.images;

import dev.cudafit.base.Words;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.Limits;
import dev.cudafit.read.files.FileNames;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;

/** Makes the record of a layer from its tar. No entry is written under its own name. */
final class LayerUnpacker {
    private static final int BUFFER = 256 << 10;
    private static final Pattern IN_PACKAGE = Pattern.compile("(site|dist)-packages/");

    /** Where tools keep passwords and keys. No reader needs these files, so they count as empty. */
    private static final Pattern SECRET = Pattern.compile(
            "(^|/)(\\.(ssh|docker|aws|kube|gnupg|azure|config/gcloud)/|run/secrets/"
                    + "|(\\.(netrc|git-credentials|npmrc|pypirc|condarc|env(\\.\\w+)?)|pip\\.conf|g?shadow-?|token|credentials(\\.\\w+)?|[^/]*\\.(pem|key))$)");

    private final OutputStream out;
    private final long packedSize;
    private final ByteArrayOutputStream list = new ByteArrayOutputStream();
    private final byte[] buffer = new byte[BUFFER];
    private long written;

    private LayerUnpacker(OutputStream out, long packedSize) {
        this.out = new BufferedOutputStream(out, BUFFER);
        this.packedSize = packedSize;
    }

    /** {@code layer} has {@code size} bytes, compressed or not. */
    static void unpack(InputStream layer, long size, OutputStream record) throws IOException {
        try (InputStream tar = Compression.expanded(layer, size)) {
            new LayerUnpacker(record, size).read(new TarEntries(new BufferedInputStream(tar, BUFFER / 4)));
        }
    }

    private void read(TarEntries entries) throws IOException {
        DataOutputStream index = new DataOutputStream(list);
        int count = 0;
        for (Optional<TarArchiveEntry> next = entries.next(); next.isPresent(); next = entries.next()) {
            take(next.get(), entries.contents()).writeTo(index);
            if (++count > Limits.ARCHIVE_ENTRIES || list.size() > Limits.DIRECTORY_BYTES) {
                throw MergedTree.tooManyEntries();
            }
        }
        LayerRecord.finish(out, list.toByteArray());
        out.flush();
    }

    private LayerEntry take(TarArchiveEntry entry, InputStream contents) throws IOException {
        if (Math.max(entry.getName().length(), entry.getLinkName().length()) > ImageLimits.PATH_LENGTH) {
            throw new IOException(
                    "an entry's name is longer than " + Words.number(ImageLimits.PATH_LENGTH) + " characters");
        }
        String path = inside(entry.getName());
        if (entry.isSymbolicLink()) {
            return new LayerEntry(LayerEntry.Kind.SYMBOLIC_LINK, path, entry.getLinkName(), 0, 0, 0);
        }
        if (entry.isLink()) {
            return new LayerEntry(LayerEntry.Kind.HARD_LINK, path, inside(entry.getLinkName()), 0, 0, 0);
        }
        if (entry.isDirectory() || entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            return new LayerEntry(
                    entry.isDirectory() ? LayerEntry.Kind.FOLDER : LayerEntry.Kind.SPECIAL, path, "", 0, 0, 0);
        }
        if (!entry.isSparse() && entry.getSize() > Compression.allowance(packedSize, Limits.STREAM_RATIO)) {
            throw Compression.bomb("it expands", Limits.STREAM_RATIO);
        }
        long start = written;
        long size = keep(path, entry.getRealSize(), contents);
        return new LayerEntry(LayerEntry.Kind.FILE, path, "", size, start, written - start);
    }

    /** The entry's name, without "." and "..". */
    private static String inside(String name) throws IOException {
        List<String> names = new ArrayList<>();
        for (String part : name.split("/", -1)) {
            if (part.equals("..") && names.isEmpty()) {
                throw new IOException("the entry " + name + " leads out of the image");
            } else if (part.equals("..")) {
                names.remove(names.size() - 1);
            } else if (!part.isEmpty() && !part.equals(".")) {
                names.add(part);
            }
        }
        return String.join("/", names);
    }

    /** Returns the size that the file is to have. */
    private long keep(String path, long size, InputStream contents) throws IOException {
        int headBytes = (int) Math.min(size, Format.HEAD_BYTES);
        fill(contents, headBytes);
        // A small file is kept whole in any case, so its format matters only to tell a program from a secret.
        if (mayBeSecret(path) && formatOfHead(headBytes) != Format.ELF) {
            return 0;
        }
        long kept = size == headBytes || isRead(path, size, formatOfHead(headBytes)) ? size : headBytes;
        if (kept > Compression.allowance(packedSize, Limits.EXPANSION_RATIO) - written) {
            throw Compression.bomb("its code and text expand", Limits.EXPANSION_RATIO);
        }
        out.write(buffer, 0, headBytes);
        for (long left = kept - headBytes; left > 0; left -= BUFFER) {
            int count = (int) Math.min(left, BUFFER);
            fill(contents, count);
            out.write(buffer, 0, count);
        }
        written += kept;
        return size;
    }

    /** The pattern is slow, and most files of an image are sources. */
    private static boolean mayBeSecret(String path) {
        return !path.endsWith(".py")
                && !path.endsWith(".h")
                && !path.endsWith(".pyc")
                && SECRET.matcher(path).find();
    }

    private void fill(InputStream contents, int count) throws IOException {
        if (contents.readNBytes(buffer, 0, count) < count) {
            throw new IOException("it is cut short");
        }
    }

    private Format formatOfHead(int length) {
        try {
            return Format.atAGlance(Bytes.of(Arrays.copyOf(buffer, length)));
        } catch (IOException e) {
            return Format.UNRECOGNISED;
        }
    }

    /** Whether a reader may look past the file's beginning. None does in models, data sets, static libraries and stray archives. */
    private static boolean isRead(String path, long size, Format format) {
        return switch (format) {
            case ELF, CUBIN, FATBIN, PTX, SCRIPT -> true;
            case ZIP, PACKED ->
                FileNames.isJar(path)
                        || size <= Limits.MACHINE_FILE_BYTES
                        || IN_PACKAGE.matcher(path).find();
            case TEXT, FOREIGN, PE, COFF ->
                size <= Limits.MACHINE_FILE_BYTES || IN_PACKAGE.matcher(path).find();
            case STATIC_ARCHIVE, EMPTY, UNRECOGNISED -> false;
        };
    }
}
