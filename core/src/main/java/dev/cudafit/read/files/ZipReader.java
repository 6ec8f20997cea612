package dev.cudafit.read.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparing;

import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.Limits;
import dev.cudafit.read.binary.MalformedException;
import dev.cudafit.read.files.ArchiveReader.Position;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Chooses the entries of a jar, wheel or zip that are worth reading. */
final class ZipReader {
    /** The zip format's own encoding, for names that are not flagged as UTF-8. Unlike UTF-8, it accepts any bytes. */
    static final Charset LEGACY_NAMES = Charset.forName("IBM437");

    private final ArchiveReader archive;
    private final Harvest harvest;
    private final ExpansionBudget budget;

    private record Wanted(ZipEntry entry, Format format) {}

    ZipReader(ArchiveReader archive) {
        this.archive = archive;
        this.harvest = archive.harvest;
        this.budget = archive.budget;
    }

    void read(Path file, Position at) throws IOException {
        Unpacked.underDecodableName(file, openable -> readEntries(openable, at));
    }

    private void readEntries(Path file, Position at) throws IOException {
        long directories = at.directories() + ZipDirectory.bytes(file);
        ExpansionBudget.checkArchive(at.way().size(), directories);
        try (ZipFile zip = new ZipFile(file.toFile(), LEGACY_NAMES)) {
            for (Wanted wanted : choose(zip, Files.size(file), at)) {
                ZipEntry entry = wanted.entry();
                Optional<String> identity = at.identity()
                        .map(outer -> outer + " " + entry.getName() + " " + entry.getSize() + " " + entry.getCrc());
                try (InputStream in = zip.getInputStream(entry)) {
                    archive.readEntry(
                            new Metered(in, new AsDeclared(entry)),
                            OptionalLong.of(entry.getSize()),
                            wanted.format(),
                            at.entry(entry.getName()).with(identity, directories));
                }
            }
        } catch (IllegalArgumentException e) {
            throw new ZipException("an entry's name or comment is not valid UTF-8");
        }
    }

    /** Reads the metadata, and settles the budget for the natives before any is inflated. */
    private List<Wanted> choose(ZipFile zip, long size, Position at) throws ExpansionBudget.Exceeded {
        budget.admitEntries(zip.size());
        List<ZipEntry> metadata = new ArrayList<>();
        List<Wanted> natives = new ArrayList<>();
        long packed = 0;
        boolean hasManifest = false;
        for (Iterator<? extends ZipEntry> entries = zip.entries().asIterator(); entries.hasNext(); ) {
            ZipEntry entry = entries.next();
            packed += Math.min(entry.getCompressedSize(), size + 1);
            if (packed > size) {
                throw new ExpansionBudget.Exceeded("its entries add up to more than the file holds");
            }
            boolean isClass = entry.getName().endsWith(".class");
            if (at.way().isEmpty() && entry.getName().equalsIgnoreCase(JarFile.MANIFEST_NAME)) {
                // Only one is read, since no budget counts it.
                harvest.mayListJars |= hasManifest || mayListJars(zip, entry);
                hasManifest = true;
            }
            if (isClass) {
                harvest.others.addClass(entry.getName());
            }
            if (isClass && at.identity().isEmpty()) {
                searchClass(zip, entry, at.entry(entry.getName()).path());
            }
            if (JarMetadata.isAt(entry.getName())) {
                budget.admitNative();
                metadata.add(entry);
            } else if (!entry.isDirectory() && !isClass) {
                consider(zip, entry, at.entry(entry.getName()).path()).ifPresent(natives::add);
            }
        }
        // By name, so that a pom.properties comes before the less exact version in a class.
        metadata.sort(comparing(ZipEntry::getName));
        metadata.forEach(
                entry -> readMetadata(zip, entry, at.entry(entry.getName()).path()));
        harvest.strays.addAll(StrayJars.in(
                zip,
                at,
                natives.stream().map(wanted -> wanted.entry().getName()).toList()));
        return natives;
    }

    /** The main attributes come first. A long manifest may have more of them than are read here. */
    private static boolean mayListJars(ZipFile zip, ZipEntry manifest) {
        String text = headOf(zip, manifest);
        return text.length() == Limits.JAR_METADATA_BYTES
                || text.toLowerCase(Locale.ROOT).contains("class-path");
    }

    /** The beginning of a manifest; nothing if it cannot be read. */
    static String headOf(ZipFile zip, ZipEntry manifest) {
        try (InputStream in = zip.getInputStream(manifest)) {
            return new String(in.readNBytes(Limits.JAR_METADATA_BYTES), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    private Optional<Wanted> consider(ZipFile zip, ZipEntry entry, String path) throws ExpansionBudget.Exceeded {
        Format format;
        try (InputStream in = zip.getInputStream(entry)) {
            Bytes head = Bytes.of(in.readNBytes(Format.HEAD_BYTES));
            format = FileNames.formatOf(entry.getName(), head, false);
            if (!harvest.wants(path, format, head)) {
                return Optional.empty();
            }
            if (format == Format.PACKED) {
                // It is not kept, so it counts only as data that must be inflated.
                budget.admitStreamed(entry.getSize());
                return Optional.of(new Wanted(entry, format));
            }
            ExpansionBudget.checkEntry(entry);
        } catch (ExpansionBudget.Exceeded e) {
            throw e;
        } catch (IOException e) {
            budget.admitNative();
            harvest.fail(path, e);
            return Optional.empty();
        }
        budget.admitNative();
        budget.admitBytes(entry.getSize());
        return Optional.of(new Wanted(entry, format));
    }

    /** A jar inside a stream cannot be opened again for a later search. */
    private void searchClass(ZipFile zip, ZipEntry entry, String path) throws ExpansionBudget.Exceeded {
        budget.admitStreamed(Math.min(entry.getSize(), Limits.CLASS_BYTES));
        try (InputStream in = zip.getInputStream(entry)) {
            harvest.others.searchClass(path, new Metered(in, new AsDeclared(entry)));
        } catch (IOException e) {
            budget.admitNative();
            harvest.fail(path, e);
        }
    }

    private void readMetadata(ZipFile zip, ZipEntry entry, String path) {
        try (InputStream in = zip.getInputStream(entry)) {
            harvest.metadata.read(entry.getName(), path, in);
        } catch (IOException e) {
            harvest.fail(path, e);
        }
    }

    /** The declared size is what the budget allowed, so not a byte more is passed on. */
    private static final class AsDeclared implements Metered.Meter {
        private final ZipEntry entry;
        private final CRC32 crc = new CRC32();
        private long size;

        AsDeclared(ZipEntry entry) {
            this.entry = entry;
        }

        @Override
        public void take(byte[] bytes, int offset, int count) throws MalformedException {
            if (count >= 0) {
                size += count;
                crc.update(bytes, offset, count);
            }
            if (size > entry.getSize()) {
                throw new MalformedException("corrupt, or a zip bomb: it expands past its declared size");
            }
            if (count < 0 && (size != entry.getSize() || crc.getValue() != entry.getCrc())) {
                throw new MalformedException("corrupt: its size or CRC is not what the archive declares");
            }
        }
    }
}
