package dev.cudafit.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cudafit.facts.Binary;
import dev.cudafit.facts.Linkage;
import dev.cudafit.facts.Symbols;
import dev.cudafit.model.Platform;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Windows program, DLL or COFF object: its headers and sections, as Microsoft's PE format lays them out. */
final class Pe implements HostCode {
    static final int EXPORTS = 0;
    static final int IMPORTS = 1;
    static final int RESOURCES = 2;
    static final int DELAY_IMPORTS = 13;

    private static final int MACHINE_AMD64 = 0x8664;
    private static final int MACHINE_ARM64 = 0xaa64;
    private static final int FILE_DLL = 0x2000;
    private static final int PE32_PLUS = 0x20b;
    private static final int SECTION_EXECUTABLE = 0x20000000;
    private static final int COFF_BYTES = 20;
    private static final int SECTION_BYTES = 40;
    private static final int SYMBOL_BYTES = 18;

    private final Bytes file;
    private final ByteBuffer coff;
    private final ByteBuffer optional;
    private final List<Section> sections = new ArrayList<>();

    Pe(Bytes file) throws IOException {
        this.file = file;
        long at = coffOffset(file);
        this.coff = file.read(at, COFF_BYTES, "the PE header");
        this.optional = file.read(at + COFF_BYTES, coff.getChar(16), "the PE optional header");
        ByteBuffer table = file.read(
                at + COFF_BYTES + optional.limit(), (long) coff.getChar(2) * SECTION_BYTES, "the section table");
        for (int row = 0; row < table.limit(); row += SECTION_BYTES) {
            readSection(table.slice(row, SECTION_BYTES).order(ByteOrder.LITTLE_ENDIAN));
        }
    }

    /** A COFF object has no magic number: it begins with the machine, and has no optional header. */
    static boolean isObject(Bytes head) throws IOException {
        ByteBuffer coff = head.peek(0, COFF_BYTES + 1);
        return coff.limit() > COFF_BYTES
                && platformOf(coff).canRunCuda()
                && coff.getChar(16) == 0
                && coff.get(COFF_BYTES) == '.';
    }

    static Platform platformOf(Bytes head) throws IOException {
        return platformOf(head.read(coffOffset(head), COFF_BYTES, "the PE header"));
    }

    private static Platform platformOf(ByteBuffer coff) {
        Platform.Cpu cpu = switch (coff.getChar(0)) {
            case MACHINE_AMD64 -> Platform.Cpu.X86_64;
            case MACHINE_ARM64 -> Platform.Cpu.AARCH64;
            default -> Platform.Cpu.OTHER;
        };
        return new Platform(Platform.Os.WINDOWS, cpu);
    }

    private static long coffOffset(Bytes file) throws IOException {
        if (!file.peekText(0, 2).equals("MZ")) {
            return 0;
        }
        long signature =
                Integer.toUnsignedLong(file.read(0, 64, "the DOS header").getInt(0x3c));
        if (!file.slice(signature, 4, "the PE signature").peekText(0, 4).equals("PE\0\0")) {
            throw MalformedException.corrupt("it begins like a Windows binary, but has no PE signature");
        }
        return signature + 4;
    }

    private void readSection(ByteBuffer row) throws IOException {
        String name = ISO_8859_1.decode(row.slice(0, 8)).toString().replace("\0", "");
        if (name.matches("/\\d+") && kind() == Binary.Kind.OBJECT) {
            long names = Integer.toUnsignedLong(coff.getInt(8)) + (long) SYMBOL_BYTES * coff.getInt(12);
            name = file.string(names + Integer.parseInt(name.substring(1)));
        }
        long offset = Integer.toUnsignedLong(row.getInt(20));
        if (offset != 0) {
            Bytes bytes = file.slice(offset, Integer.toUnsignedLong(row.getInt(16)), "section " + name);
            long address = imageBase() + Integer.toUnsignedLong(row.getInt(12));
            sections.add(new Section(name, address, bytes, (row.getInt(36) & SECTION_EXECUTABLE) != 0));
        }
    }

    boolean is64Bit() {
        return optional.limit() > 0 && optional.getChar(0) == PE32_PLUS;
    }

    private long imageBase() {
        return is64Bit() ? optional.getLong(24) : 0;
    }

    /** One of the data directories, up to the end of its section. */
    Optional<Bytes> directory(int index) throws MalformedException {
        int at = (is64Bit() ? 112 : 96) + index * 8;
        boolean isPresent = at + 8 <= optional.limit() && optional.getInt(at) != 0;
        return isPresent ? Optional.of(at(optional.getInt(at))) : Optional.empty();
    }

    /** The bytes from a relative virtual address to the end of its section. */
    Bytes at(int relativeAddress) throws MalformedException {
        for (Section section : sections) {
            long offset = imageBase() + Integer.toUnsignedLong(relativeAddress) - section.address();
            if (offset >= 0 && offset < section.bytes().size()) {
                return section.bytes().from(offset, "a table");
            }
        }
        throw MalformedException.corrupt("a table lies outside every section");
    }

    @Override
    public Binary.Kind kind() {
        if (optional.limit() == 0) {
            return Binary.Kind.OBJECT;
        }
        return (coff.getChar(18) & FILE_DLL) != 0 ? Binary.Kind.SHARED_LIBRARY : Binary.Kind.PROGRAM;
    }

    @Override
    public Platform platform() {
        return platformOf(coff);
    }

    @Override
    public List<Section> sections() {
        return sections;
    }

    @Override
    public Linkage linkage() throws IOException {
        return new PeLinks(this).linkage();
    }

    @Override
    public Symbols symbols() throws IOException {
        return new PeLinks(this).symbols();
    }

    @Override
    public Map<String, String> properties() throws IOException {
        return PeVersionResource.read(this);
    }
}
