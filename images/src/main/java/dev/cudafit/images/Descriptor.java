package dev.cudafit.images;

import static java.util.function.Predicate.not;

import dev.cudafit.base.json.JsonValue;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Points to a blob.
 *
 * @param system such as linux/amd64, where an index gives it
 * @param names the tags that a layout has for it
 */
record Descriptor(Digest digest, long size, String mediaType, Optional<String> system, List<String> names) {
    private static final List<String> NAME_KEYS =
            List.of("io.containerd.image.name", "org.opencontainers.image.ref.name");

    static Descriptor of(Digest digest, long size) {
        return new Descriptor(digest, size, "", Optional.empty(), List.of());
    }

    static Descriptor of(JsonValue json) throws IOException {
        if (!(json.get("size").value() instanceof Number size) || size.longValue() < 0) {
            throw new IOException("it lists a blob without its size");
        }
        JsonValue platform = json.get("platform");
        return new Descriptor(
                Digest.parse(json.get("digest").text()),
                size.longValue(),
                json.get("mediaType").text(),
                platform.get("os").text().isEmpty()
                        ? Optional.empty()
                        : Optional.of(platform.get("os").text() + "/"
                                + platform.get("architecture").text()),
                NAME_KEYS.stream()
                        .map(key -> json.get("annotations").get(key).text())
                        .filter(not(String::isEmpty))
                        .toList());
    }

    /** BuildKit lists its attestations beside the images, for this platform. */
    boolean isAttestation() {
        return system.equals(Optional.of("unknown/unknown"));
    }
}
