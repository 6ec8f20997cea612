package dev.cudafit.testing;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds a 64-bit DLL with the tables that cudafit reads. It cannot be loaded. */
public final class PeFile {
    private static final int DATA = 0x400;

    private final Map<String, List<String>> imports = new LinkedHashMap<>();
    private final Map<String, List<String>> delayed = new LinkedHashMap<>();
    private final List<String> exports = new ArrayList<>();
    private final Map<String, String> properties = new LinkedHashMap<>();
    private byte[] fatbins = new byte[0];

    public PeFile imports(String library, String... symbols) {
        imports.put(library, List.of(symbols));
        return this;
    }

    public PeFile delays(String library, String... symbols) {
        delayed.put(library, List.of(symbols));
        return this;
    }

    public PeFile exports(String... symbols) {
        exports.addAll(List.of(symbols));
        return this;
    }

    public PeFile property(String key, String value) {
        properties.put(key, value);
        return this;
    }

    public PeFile fatbins(byte[]... containers) {
        fatbins = Fatbins.join(containers);
        return this;
    }

    /** Addresses equal file offsets. */
    public byte[] toBytes() {
        Blob body = new Blob().padTo(DATA);
        Blob importTable = new Blob();
        imports.forEach((library, symbols) -> {
            int thunks = thunks(body, symbols);
            importTable.u32(thunks).u64(0).u32(body.string(library)).u32(thunks);
        });
        Blob delayTable = new Blob();
        delayed.forEach((library, symbols) -> {
            int thunks = thunks(body, symbols);
            delayTable
                    .u32(1)
                    .u32(body.string(library))
                    .u32(0)
                    .u32(thunks)
                    .u32(thunks)
                    .u32(0)
                    .u64(0);
        });
        int[] directories = new int[16];
        directories[0] = exportTable(body);
        directories[1] = place(body, importTable.bytes(new byte[20]));
        directories[2] = resources(body);
        directories[13] = place(body, delayTable.bytes(new byte[32]));
        int fatbinsAt = body.align(8).size();
        byte[] file = body.bytes(fatbins).toBytes();

        Blob header = new Blob()
                .u16(0x5a4d)
                .padTo(60)
                .u32(64)
                .u32(0x4550)
                .u16(0x8664)
                .u16(2)
                .padTo(84)
                .u16(240)
                .u16(0x2022)
                .u16(0x20b)
                .padTo(88 + 108)
                .u32(16);
        IntStream.of(directories).forEach(address -> header.u32(address).u32(address == 0 ? 0 : fatbinsAt - address));
        sectionHeader(header, ".rdata", DATA, fatbinsAt - DATA);
        sectionHeader(header, ".nv_fatb", fatbinsAt, fatbins.length);
        System.arraycopy(header.toBytes(), 0, file, 0, header.size());
        return file;
    }

    public Path write(Path file) {
        return Fixtures.write(file, toBytes());
    }

    private static int place(Blob body, Blob table) {
        int at = body.align(8).size();
        body.bytes(table.toBytes());
        return at;
    }

    private static int thunks(Blob body, List<String> symbols) {
        Blob table = new Blob();
        symbols.forEach(symbol -> table.u64(body.u16(0).string(symbol) - 2));
        return place(body, table.u64(0));
    }

    private int exportTable(Blob body) {
        Blob names = new Blob();
        exports.forEach(symbol -> names.u32(body.string(symbol)));
        int namesAt = place(body, names);
        return place(
                body,
                new Blob().padTo(24).u32(exports.size()).u32(0).u32(namesAt).u32(0));
    }

    private int resources(Blob body) {
        byte[][] strings = properties.entrySet().stream()
                .map(entry -> block(entry.getKey(), (entry.getValue() + "\0").getBytes(UTF_16LE)))
                .toArray(byte[][]::new);
        byte[] version = block("VS_VERSION_INFO", block("StringFileInfo", block("040904b0", Fatbins.join(strings))));
        int versionAt = place(body, new Blob().bytes(version));
        Blob tree = new Blob();
        for (int id : new int[] {16, 1, 0x409}) {
            int next = tree.size() + 24;
            tree.bytes(new byte[14]).u16(1).u32(id).u32(id == 0x409 ? next : next | 0x80000000L);
        }
        return place(body, tree.u32(versionAt).u32(version.length).u64(0));
    }

    private static byte[] block(String key, byte[] contents) {
        byte[] block = new Blob()
                .padTo(6)
                .bytes((key + "\0").getBytes(UTF_16LE))
                .align(4)
                .bytes(contents)
                .align(4)
                .toBytes();
        ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN).putChar(0, (char) block.length);
        return block;
    }

    private static void sectionHeader(Blob header, String name, int offset, int size) {
        header.bytes(Arrays.copyOf(name.getBytes(UTF_8), 8))
                .u32(size)
                .u32(offset)
                .u32(size)
                .u32(offset)
                .bytes(new byte[12])
                .u32(0x40000040);
    }
}
