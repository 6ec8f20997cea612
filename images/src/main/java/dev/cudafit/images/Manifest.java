package dev.cudafit.images;

import dev.cudafit.base.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What a tag or a digest leads to, in the OCI's format or Docker's. */
sealed interface Manifest {
    /** The images for several platforms. */
    record Index(List<Descriptor> manifests) implements Manifest {}

    /** The lowest layer comes first. */
    record Image(Descriptor config, List<Descriptor> layers) implements Manifest {}

    static Manifest parse(byte[] text) throws IOException {
        JsonValue json = JsonValue.parse(text, "its manifest");
        if (json.get("manifests").isList()) {
            return new Index(descriptors(json.get("manifests")));
        }
        if (json.get("fsLayers").isList()) {
            throw new IOException(
                    "its manifest has Docker's first format, which Docker no longer reads either; build and push it again");
        }
        if (!json.has("config")) {
            throw new IOException("its manifest lists neither images nor a configuration");
        }
        Descriptor config = Descriptor.of(json.get("config"));
        if (!config.mediaType()
                .matches(
                        "|application/(vnd\\.(oci\\.image\\.config|docker\\.container\\.image)\\.v1\\+json|octet-stream)")) {
            throw new IOException("it is no container image, but an artifact of the type " + config.mediaType());
        }
        return new Image(config, descriptors(json.get("layers")));
    }

    private static List<Descriptor> descriptors(JsonValue list) throws IOException {
        List<Descriptor> all = new ArrayList<>();
        for (JsonValue item : list.items()) {
            all.add(Descriptor.of(item));
        }
        return List.copyOf(all);
    }
}
