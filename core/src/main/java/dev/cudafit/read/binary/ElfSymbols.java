package dev.cudafit.read.binary;

import dev.cudafit.model.code.Exports;
import dev.cudafit.model.code.Symbols;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** The dynamic symbol table and its GNU symbol versions. */
final class ElfSymbols {
    static final int SYMBOL_BYTES = 24;

    private static final long DT_HASH = 4;
    private static final long DT_SYMTAB = 6;
    private static final long DT_GNU_HASH = 0x6ffffef5;
    private static final long DT_VERSYM = 0x6ffffff0;
    private static final long DT_VERDEF = 0x6ffffffc;
    private static final long DT_VERNEED = 0x6ffffffe;

    private static final int STB_LOCAL = 0;
    private static final int STB_WEAK = 2;
    private static final int VER_FLG_BASE = 1;
    private static final int VER_FLG_WEAK = 2;
    private static final int STO_AARCH64_VARIANT_PCS = 0x80;
    private static final int VERSION_INDEX = 0x7fff;
    private static final int FIRST_VERSION = 2;

    private final ElfDynamic dynamic;
    private final Map<Integer, String> versionNames = new HashMap<>();
    private final Map<Integer, String> versionLibraries = new HashMap<>();
    private final Map<String, List<String>> neededVersions = new LinkedHashMap<>();
    private final Set<String> definedVersions = new LinkedHashSet<>();
    private final Set<String> boundAtLoad = new LinkedHashSet<>();
    private final Set<String> staticTls = new LinkedHashSet<>();
    private int versionRecords;

    ElfSymbols(ElfDynamic dynamic) {
        this.dynamic = dynamic;
    }

    Symbols readVersions() throws IOException {
        if (dynamic.has(DT_SYMTAB)) {
            Strings strings = new Strings(dynamic.stringTable());
            readDefinitions(strings);
            readNeeds(strings);
        }
        return new Symbols(
                List.of(), Optional.empty(), neededVersions, definedVersions, lacksVersionTables(), Optional.empty());
    }

    Symbols read() throws IOException {
        readVersions();
        List<Symbols.Import> imports = new ArrayList<>();
        LongStream.Builder exports = LongStream.builder();
        if (dynamic.has(DT_SYMTAB)) {
            readSymbols(imports, exports);
        }
        boolean isLazy = !dynamic.bindsNow() && imports.size() > boundAtLoad.size();
        return new Symbols(
                imports,
                Optional.of(Exports.of(exports.build())),
                neededVersions,
                definedVersions,
                lacksVersionTables(),
                Optional.of(new Symbols.Lookups(isLazy, isLazy ? boundAtLoad : Set.of(), staticTls)));
    }

    private boolean lacksVersionTables() {
        return !dynamic.has(DT_VERDEF) && !dynamic.has(DT_VERNEED);
    }

    /** The loader goes by the relocations. The flag DF_STATIC_TLS does not say whose variables are meant, and Arm's linker omits it. */
    boolean usesOwnStaticTls() throws IOException {
        for (int index : ElfRelocations.inStaticTls(dynamic)) {
            if (index == 0
                    || dynamic.table(DT_SYMTAB, "the dynamic symbol table")
                                    .read((long) index * SYMBOL_BYTES, SYMBOL_BYTES, "a symbol")
                                    .getChar(6)
                            != 0) {
                return true;
            }
        }
        return false;
    }

    Optional<Bytes> codeOf(String function) throws IOException {
        if (!dynamic.has(DT_SYMTAB)) {
            return Optional.empty();
        }
        NameTable names = new NameTable(dynamic.stringTable());
        ByteBuffer symbols = symbolTable(0);
        long wanted = Exports.hash(function);
        for (int at = SYMBOL_BYTES; at < symbols.limit(); at += SYMBOL_BYTES) {
            if (symbols.getChar(at + 6) != 0 && names.hash(symbols.getInt(at)) == wanted) {
                return Optional.of(
                        dynamic.at(symbols.getLong(at + 8), function).slice(0, symbols.getLong(at + 16), function));
            }
        }
        return Optional.empty();
    }

    /** A GNU hash table that holds no symbol does not count the imports either. */
    private ByteBuffer symbolTable(int least) throws IOException {
        long count = Math.max(least, symbolCount());
        Limits.check(count, Limits.SYMBOLS, "symbols");
        return table(DT_SYMTAB, count * SYMBOL_BYTES, "the dynamic symbol table");
    }

    private void readSymbols(List<Symbols.Import> imports, LongStream.Builder exports) throws IOException {
        NameTable names = new NameTable(dynamic.stringTable());
        ElfRelocations relocations = new ElfRelocations(dynamic);
        ByteBuffer symbols = symbolTable(relocations.symbolsNamed());
        int count = symbols.limit() / SYMBOL_BYTES;
        ByteBuffer versions = dynamic.has(DT_VERSYM)
                ? table(DT_VERSYM, (long) count * Character.BYTES, "the symbol version table")
                : ByteBuffer.allocate(count * Character.BYTES);

        for (int index = 1; index < count; index++) {
            int at = index * SYMBOL_BYTES;
            int binding = (symbols.get(at + 4) & 0xff) >> 4;
            boolean isDefined = symbols.getChar(at + 6) != 0 && !relocations.copies(index);
            if (binding == STB_LOCAL || (!isDefined && (binding == STB_WEAK || !relocations.mayUse(index)))) {
                continue;
            }
            int versym = versions.getChar(index * Character.BYTES);
            String version = versionNames.get(versym & VERSION_INDEX);
            if (!isDefined) {
                String imported = names.text(symbols.getInt(at));
                if (!relocations.mayWait(index) || (symbols.get(at + 5) & STO_AARCH64_VARIANT_PCS) != 0) {
                    boundAtLoad.add(imported);
                }
                if (relocations.isInStaticTls(index)) {
                    staticTls.add(imported);
                }
                imports.add(new Symbols.Import(
                        imported,
                        Optional.ofNullable(version),
                        Optional.ofNullable(versionLibraries.get(versym & VERSION_INDEX))));
                Limits.check(imports.size(), Limits.IMPORTS, "imports");
                continue;
            }
            long name = names.hash(symbols.getInt(at));
            // A reference with no version takes a hidden definition only if it is the library's oldest.
            if (versym <= VERSION_INDEX || (versym & VERSION_INDEX) <= FIRST_VERSION) {
                exports.add(name);
            }
            if (!definedVersions.isEmpty()) {
                exports.add(Exports.extend(Exports.extend(name, "@"), version == null ? "" : version));
            }
        }
    }

    private void readDefinitions(Strings strings) throws IOException {
        if (!dynamic.has(DT_VERDEF)) {
            return;
        }
        Bytes table = dynamic.table(DT_VERDEF, "the version definitions");
        for (long at = 0, step = 1; step != 0; at += step) {
            ByteBuffer definition = versionRecord(table, at, 20);
            if ((definition.getChar(2) & VER_FLG_BASE) == 0) {
                String name = strings.at(
                        versionRecord(table, at + definition.getInt(12), 8).getInt(0));
                versionNames.put(definition.getChar(4) & VERSION_INDEX, name);
                definedVersions.add(name);
            }
            step = definition.getInt(16);
        }
    }

    private void readNeeds(Strings strings) throws IOException {
        if (!dynamic.has(DT_VERNEED)) {
            return;
        }
        Bytes table = dynamic.table(DT_VERNEED, "the version requirements");
        for (long at = 0, step = 1; step != 0; at += step) {
            ByteBuffer need = versionRecord(table, at, 16);
            String library = strings.at(need.getInt(4));
            for (long item = at + need.getInt(8), itemStep = 1; itemStep != 0; item += itemStep) {
                ByteBuffer version = versionRecord(table, item, 16);
                String name = strings.at(version.getInt(8));
                versionNames.put(version.getChar(6) & VERSION_INDEX, name);
                versionLibraries.put(version.getChar(6) & VERSION_INDEX, library);
                if ((version.getChar(4) & VER_FLG_WEAK) == 0) {
                    neededVersions
                            .computeIfAbsent(library, key -> new ArrayList<>())
                            .add(name);
                }
                itemStep = version.getInt(12);
            }
            step = need.getInt(12);
        }
    }

    private ByteBuffer versionRecord(Bytes table, long at, int length) throws IOException {
        if (++versionRecords > 2 * VERSION_INDEX) {
            throw MalformedException.corrupt("the symbol versions form a loop");
        }
        return table.read(at, length, "a symbol version");
    }

    /** The dynamic section has no count, so without a section table it comes from a hash table. */
    private long symbolCount() throws IOException {
        Optional<Bytes> section = dynamic.section(".dynsym");
        if (section.isPresent()) {
            return section.get().size() / SYMBOL_BYTES;
        }
        if (dynamic.has(DT_HASH)) {
            return Integer.toUnsignedLong(table(DT_HASH, 8, "the hash table").getInt(4));
        }
        Bytes hash = dynamic.table(DT_GNU_HASH, "the hash table");
        ByteBuffer header = hash.read(0, 16, "the hash table");
        long bucketsAt = 16 + 8L * header.getInt(8);
        ByteBuffer buckets = hash.read(bucketsAt, 4L * header.getInt(0), "the hash buckets");
        int firstHashed = header.getInt(4);
        int last = 0;
        while (buckets.hasRemaining()) {
            last = Math.max(last, buckets.getInt());
        }
        if (last < firstHashed) {
            return firstHashed;
        }
        ByteBuffer chain = hash.peek(bucketsAt + buckets.limit() + 4L * (last - firstHashed), 64 << 10);
        while ((chain.getInt() & 1) == 0) {
            last++;
        }
        return last + 1L;
    }

    private ByteBuffer table(long tag, long length, String what) throws IOException {
        return dynamic.table(tag, what).read(0, length, what);
    }
}
