package dev.cudafit.read.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.reverseOrder;

import dev.cudafit.base.json.Json;
import dev.cudafit.base.json.Records;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Exports;
import dev.cudafit.read.binary.BinaryReader;
import dev.cudafit.read.binary.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/**
 * Keeps the facts of large archive entries and of images, which take seconds to read. It never changes an answer: a record that is
 * missing, damaged or cannot be written only costs the time to read the entry again.
 */
public final class FactCache {

    /** Smaller entries are read faster than their records. */
    private static final long SMALLEST_ENTRY = 4 << 20;

    private static final int MOST_RECORDS = 500;

    private final Optional<Path> folder;

    /** Works out what is not in the cache. */
    public interface Source<T> {
        T read() throws IOException;
    }

    private FactCache(Optional<Path> folder) {
        this.folder = folder;
    }

    /** The cache in the user's cache folder, as the environment names it. */
    public static FactCache of(Map<String, String> environment) {
        return new FactCache(CacheFolder.of(environment).map(cache -> cache.resolve("facts")));
    }

    Binary get(String key, long entrySize, Source<Binary> source) throws IOException {
        return entrySize < SMALLEST_ENTRY ? source.read() : get(key, Binary.class, source);
    }

    /** {@code key} must change whenever the facts could. {@code type} is a record that {@link Records} can write. */
    public <T> T get(String key, Class<T> type, Source<T> source) throws IOException {
        if (folder.isEmpty()) {
            return source.read();
        }
        String whole = CacheFolder.buildOf(BinaryReader.class) + key;
        Path record = folder.get().resolve(Long.toHexString(Exports.hash(whole)));
        byte[] label = (whole + "\0").getBytes(UTF_8);
        Optional<T> cached = load(folder.get(), record, label, type);
        if (cached.isPresent()) {
            return cached.get();
        }
        T facts = source.read();
        store(folder.get(), record, label, facts);
        return facts;
    }

    /** A record is its key, since two may have one hash; then the checksum of its JSON, and the JSON. */
    private static <T> Optional<T> load(Path folder, Path record, byte[] label, Class<T> type) {
        try {
            if (!PrivateFolder.isTrusted(folder) || !Files.isRegularFile(record)) {
                return Optional.empty();
            }
            try (InputStream in = Files.newInputStream(record)) {
                boolean isOfKey = Arrays.equals(label, in.readNBytes(label.length));
                byte[] checksum = in.readNBytes(Integer.BYTES);
                byte[] json = in.readNBytes(Limits.TABLE_BYTES);
                return isOfKey && Arrays.equals(checksum, checksum(json))
                        ? Optional.of(Records.fromTree(Json.parse(json), type))
                        : Optional.empty();
            }
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static void store(Path folder, Path record, byte[] label, Object facts) {
        byte[] json = Json.compact(Records.toTree(facts));
        try {
            PrivateFolder.create(folder);
            prune(folder);
            AtomicFile.write(record, label, checksum(json), json);
        } catch (IOException | UncheckedIOException e) {
            // A read-only or full cache folder is not the user's problem.
        }
    }

    private static void prune(Path folder) throws IOException {
        try (Stream<Path> records = Files.list(folder)) {
            records.map(Path::toFile)
                    .filter(file -> file.getName().matches("\\p{XDigit}+"))
                    .map(file -> Map.entry(file, file.lastModified()))
                    .sorted(Map.Entry.comparingByValue(reverseOrder()))
                    .skip(MOST_RECORDS)
                    .forEach(old -> old.getKey().delete());
        }
    }

    /** A digest would load the security providers, which takes longer than reading the records. */
    private static byte[] checksum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array();
    }
}
