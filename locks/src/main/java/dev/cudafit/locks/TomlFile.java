package dev.cudafit.locks;

import dev.cudafit.base.PipRange;
import dev.cudafit.base.SourceLine;
import dev.cudafit.base.json.JsonValue;
import dev.cudafit.model.python.Marker;
import dev.cudafit.model.python.PackageRequirement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.dataformat.toml.TomlFactory;

/** A lock in TOML. */
record TomlFile(TextFile file, JsonValue top) {
    /** One table of the array of packages. */
    record Entry(JsonValue table, SourceLine at) {
        String name() {
            String name = table.get("name").text();
            if (name.isBlank()) {
                throw TextFile.broken(at, "this package has no name");
            }
            return PackageRequirement.normalised(name);
        }

        PipRange range() {
            String version = table.get("version").text();
            return version.isEmpty()
                    ? PipRange.ANY
                    : PipRange.tryParse("==" + version)
                            .orElseThrow(() -> TextFile.broken(at, "'" + version + "' is not a version"));
        }

        Marker markerOf(String text) {
            return Marker.tryParse(text)
                    .orElseThrow(() -> TextFile.broken(at, "'" + text + "' is not a marker of PEP 508"));
        }
    }

    static TomlFile of(TextFile file) {
        // Jackson's mapper would load four hundred more classes.
        try (JsonParser parser = new TomlFactory().createParser(ObjectReadContext.empty(), file.text())) {
            return new TomlFile(file, JsonValue.read(parser));
        } catch (JacksonException e) {
            throw TextFile.broken(
                    file.line(e.getLocation() == null ? 1 : e.getLocation().getLineNr()),
                    "it is not TOML: " + e.getOriginalMessage());
        }
    }

    /** The parser keeps no places, so the nth table is taken to be at the nth header, and its line is that of its name. */
    List<Entry> packages(String key) {
        JsonValue array = top.get(key);
        if (top.keys().isEmpty() || (array.isPresent() && !array.isList())) {
            throw TextFile.broken(
                    file.line(1),
                    top.keys().isEmpty() ? "the file is empty" : "\"" + key + "\" is not an array of tables");
        }
        List<Integer> lines = new ArrayList<>();
        boolean awaitsName = false;
        int number = 0;
        for (Iterator<String> all = file.text().lines().iterator(); all.hasNext(); ) {
            String line = all.next().stripLeading();
            number++;
            if (line.startsWith("[[") && line.replace(" ", "").startsWith("[[" + key + "]]")) {
                lines.add(number);
                awaitsName = true;
            } else if (awaitsName && line.startsWith("name")) {
                lines.set(lines.size() - 1, number);
                awaitsName = false;
            }
        }
        List<JsonValue> tables = array.items();
        return IntStream.range(0, tables.size())
                .mapToObj(i -> new Entry(tables.get(i), file.line(i < lines.size() ? lines.get(i) : 1)))
                .toList();
    }

    /** Where a package comes from that no index serves. */
    static String placeOf(JsonValue source) {
        return source.get(source.has("url") ? "url" : "path").text();
    }
}
