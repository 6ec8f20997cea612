package dev.cudafit.read.binary;

import dev.cudafit.model.code.Linkage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The dynamic section, found as the loader finds it: through the segments. */
final class ElfDynamic {
    private static final long DT_NEEDED = 1;
    private static final long DT_STRTAB = 5;
    private static final long DT_STRSZ = 10;
    private static final long DT_SONAME = 14;
    private static final long DT_RPATH = 15;
    private static final long DT_BIND_NOW = 24;
    private static final long DT_RUNPATH = 29;
    private static final long DT_FLAGS = 30;
    private static final long DT_AUXILIARY = 0x7ffffffd;
    private static final long DT_FILTER = 0x7fffffff;
    private static final long DT_FLAGS_1 = 0x6ffffffb;
    private static final long DF_BIND_NOW = 0x8;
    private static final long DF_1_NOW = 0x1;
    private static final long DF_1_NOOPEN = 0x40;
    private static final long DF_1_NODEFLIB = 0x800;
    private static final long DF_1_PIE = 0x8000000;
    private static final int ENTRY_BYTES = 16;
    /** The needed libraries, and room for every other tag. */
    private static final int MOST_ENTRIES = Limits.NEEDED_LIBRARIES + 256;

    private final List<Elf.Segment> segments;
    private final List<HostCode.Section> sections;
    private final Map<Long, List<Long>> values = new HashMap<>();

    ElfDynamic(List<Elf.Segment> segments, List<HostCode.Section> sections) throws IOException {
        this.segments = segments;
        this.sections = sections;
        Optional<Bytes> table = segment(Elf.PT_DYNAMIC);
        if (table.isPresent()) {
            ByteBuffer entries = table.get().peek(0, (MOST_ENTRIES + 1) * ENTRY_BYTES);
            for (int at = 0; at + ENTRY_BYTES <= entries.limit() && entries.getLong(at) != 0; at += ENTRY_BYTES) {
                Limits.check(at / ENTRY_BYTES + 1, MOST_ENTRIES, "dynamic entries");
                values.computeIfAbsent(entries.getLong(at), tag -> new ArrayList<>())
                        .add(entries.getLong(at + 8));
            }
        }
    }

    /** libc names an interpreter too, but it has a SONAME. */
    boolean isProgram() {
        return isMarkedAsProgram() || (segment(Elf.PT_INTERP).isPresent() && !has(DT_SONAME));
    }

    boolean isMarkedAsProgram() {
        return (value(DT_FLAGS_1) & DF_1_PIE) != 0;
    }

    boolean bindsNow() {
        return has(DT_BIND_NOW) || (value(DT_FLAGS) & DF_BIND_NOW) != 0 || (value(DT_FLAGS_1) & DF_1_NOW) != 0;
    }

    Linkage linkage(boolean wantsExecutableStack) throws IOException {
        if (!has(DT_STRTAB)) {
            return Linkage.NONE;
        }
        Strings strings = new Strings(stringTable());
        Optional<Bytes> interpreter = segment(Elf.PT_INTERP);
        // A filter's symbols come from the library that it names, which must load too.
        List<String> needed = new ArrayList<>(names(DT_NEEDED, strings));
        needed.addAll(names(DT_FILTER, strings));
        Limits.check(needed.size(), Limits.NEEDED_LIBRARIES, "needed libraries");
        return new Linkage(
                name(DT_SONAME, strings),
                List.copyOf(needed),
                List.of(),
                folders(DT_RPATH, strings, needed.size()),
                folders(DT_RUNPATH, strings, needed.size()),
                interpreter.isPresent() ? Optional.of(interpreter.get().string(0)) : Optional.empty(),
                (value(DT_FLAGS_1) & DF_1_NODEFLIB) != 0,
                wantsExecutableStack,
                (value(DT_FLAGS_1) & DF_1_NOOPEN) != 0,
                Optional.empty(),
                names(DT_AUXILIARY, strings),
                Optional.empty());
    }

    boolean has(long tag) {
        return values.containsKey(tag);
    }

    /** Zero if the tag is absent. Of several, the loader keeps the last. */
    long value(long tag) {
        List<Long> all = values.getOrDefault(tag, List.of(0L));
        return all.get(all.size() - 1);
    }

    Bytes stringTable() throws MalformedException {
        return table(DT_STRTAB, "the dynamic string table").slice(0, value(DT_STRSZ), "the dynamic string table");
    }

    /** The bytes from the address that {@code tag} holds to the end of its segment. */
    Bytes table(long tag, String what) throws MalformedException {
        return at(value(tag), what);
    }

    Bytes at(long address, String what) throws MalformedException {
        for (Elf.Segment segment : segments) {
            long offset = address - segment.address();
            if (segment.type() == Elf.PT_LOAD
                    && offset >= 0
                    && offset < segment.bytes().size()) {
                return segment.bytes().from(offset, what);
            }
        }
        throw MalformedException.corrupt(what + " lies outside every segment");
    }

    Optional<Bytes> section(String name) {
        return sections.stream()
                .filter(section -> section.name().equals(name))
                .map(HostCode.Section::bytes)
                .findFirst();
    }

    private Optional<Bytes> segment(int type) {
        for (Elf.Segment segment : segments) {
            if (segment.type() == type) {
                return Optional.of(segment.bytes());
            }
        }
        return Optional.empty();
    }

    private List<String> names(long tag, Strings strings) throws IOException {
        List<String> names = new ArrayList<>();
        for (long offset : values.getOrDefault(tag, List.of())) {
            names.add(strings.at(offset));
        }
        return List.copyOf(names);
    }

    private Optional<String> name(long tag, Strings strings) throws IOException {
        return has(tag) ? Optional.of(strings.at(value(tag))) : Optional.empty();
    }

    private List<String> folders(long tag, Strings strings, int needed) throws IOException {
        List<String> folders =
                name(tag, strings).map(path -> List.of(path.split(":", -1))).orElse(List.of());
        Limits.check(
                (long) folders.size() * Math.max(1, needed),
                Limits.LIBRARY_SEARCHES,
                "places to look for its libraries");
        return folders;
    }
}
