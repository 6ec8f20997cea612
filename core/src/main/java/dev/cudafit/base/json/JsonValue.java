package dev.cudafit.base.json;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.jr.ob.JSON;

/** A part of a JSON or TOML document. One that is absent, or of another kind than is asked for, is empty. */
public record JsonValue(@Nullable Object value) {
    /** {@code what} names the document. */
    public static JsonValue parse(byte[] text, String what) throws IOException {
        try {
            return new JsonValue(Json.parse(text));
        } catch (IOException e) {
            // The parser's message quotes the text, and an image's variables may hold secrets.
            throw new IOException(what + " is not valid JSON", e);
        }
    }

    /** For Jackson's parser of another format, whose exceptions it passes on. */
    public static JsonValue read(JsonParser parser) {
        return new JsonValue(JSON.std.anyFrom(parser));
    }

    public JsonValue get(String key) {
        return new JsonValue(value instanceof Map<?, ?> object ? object.get(key) : null);
    }

    public boolean has(String key) {
        return get(key).isPresent();
    }

    public boolean isPresent() {
        return value != null;
    }

    public List<String> keys() {
        return value instanceof Map<?, ?> object
                ? object.keySet().stream().map(String::valueOf).toList()
                : List.of();
    }

    public boolean isObject() {
        return value instanceof Map;
    }

    public boolean isList() {
        return value instanceof List;
    }

    public List<JsonValue> items() {
        return value instanceof List<?> list ? list.stream().map(JsonValue::new).toList() : List.of();
    }

    /** A number or a boolean counts as its text, since people leave the quotes off a version. */
    public String text() {
        return value == null || isObject() || isList() ? "" : value.toString();
    }

    public List<String> texts() {
        return items().stream().map(JsonValue::text).toList();
    }
}
