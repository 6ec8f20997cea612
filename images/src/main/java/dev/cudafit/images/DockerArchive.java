package dev.cudafit.images;

import static java.util.Objects.requireNonNull;

import dev.cudafit.base.Words;
import dev.cudafit.base.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What {@code docker save} wrote up to Docker 24, and what podman, skopeo and crane write for {@code docker load}. */
final class DockerArchive implements BlobStore {
    private static final Pattern DIGEST_IN_NAME = Pattern.compile("[0-9a-f]{64}");

    private final LocalFiles files;
    private final JsonValue entry;
    private final Map<Digest, LocalFiles.Part> parts = new ConcurrentHashMap<>();

    /** The layers that are compressed, and are known only by the digest of their tar. */
    private final Set<Digest> ofContents = ConcurrentHashMap.newKeySet();

    private DockerArchive(LocalFiles files, JsonValue entry) {
        this.files = files;
        this.entry = entry;
    }

    /** Empty for the manifest.json of a web application or of anything else. */
    static Optional<BlobStore> in(LocalFiles files, Optional<String> tag) throws IOException {
        List<JsonValue> entries;
        try {
            entries = JsonValue.parse(files.bytes("manifest.json", ImageLimits.MANIFEST_BYTES), "its manifest.json")
                    .items();
        } catch (IOException e) {
            if (files.hasLayers()) {
                throw e;
            }
            return Optional.empty();
        }
        if (entries.isEmpty() || entries.get(0).get("Config").text().isEmpty()) {
            return Optional.empty();
        }
        Function<JsonValue, List<String>> tags = one -> one.get("RepoTags").texts();
        List<JsonValue> tagged = Tags.having(tag, entries, tags);
        if (tagged.size() > 1) {
            throw Tags.ambiguous(tagged, tags);
        }
        return Optional.of(new DockerArchive(files, tagged.get(0)));
    }

    @Override
    public boolean isRemote() {
        return false;
    }

    @Override
    public Manifest top() throws IOException {
        String configName = entry.get("Config").text();
        byte[] config = files.bytes(configName, ImageLimits.CONFIG_BYTES);
        List<String> contents = JsonValue.parse(config, "its configuration")
                .get("rootfs")
                .get("diff_ids")
                .texts();
        List<String> names = entry.get("Layers").texts();
        if (contents.size() != names.size()) {
            throw new IOException("its manifest lists " + Words.count(names.size(), "layer")
                    + ", and its configuration " + contents.size());
        }
        List<Descriptor> layers = new ArrayList<>();
        for (String name : names) {
            Digest ofTar = Digest.parse(contents.get(layers.size()));
            boolean isCompressed;
            try (InputStream in = files.get(name).open()) {
                isCompressed =
                        Compression.of(in.readNBytes(Compression.HEAD_BYTES)).isPresent();
            }
            // The folder around a layer.tar is named by another hash.
            Optional<Digest> ofFile = isCompressed && !name.endsWith(".tar") ? digestIn(name) : Optional.empty();
            if (isCompressed && ofFile.isEmpty()) {
                ofContents.add(ofTar);
            }
            layers.add(describe(ofFile.orElse(ofTar), name));
        }
        return new Manifest.Image(describe(digestIn(configName).orElse(Digest.of(config)), configName), layers);
    }

    private static Optional<Digest> digestIn(String name) {
        return DIGEST_IN_NAME
                .matcher(name.substring(name.lastIndexOf('/') + 1))
                .results()
                .findFirst()
                .map(hex -> new Digest("sha256:" + hex.group()));
    }

    private Descriptor describe(Digest digest, String name) throws IOException {
        LocalFiles.Part part = files.get(name);
        parts.put(digest, part);
        return Descriptor.of(digest, part.size());
    }

    @Override
    public void copy(Descriptor blob, OutputStream out) throws IOException {
        try (InputStream file = requireNonNull(parts.get(blob.digest())).open();
                InputStream in = ofContents.contains(blob.digest()) ? Compression.expanded(file, blob.size()) : file) {
            blob.digest().copyVerified(in, out);
        }
    }

    @Override
    public Optional<String> stampOf(Descriptor blob) {
        return Optional.of(requireNonNull(parts.get(blob.digest())).stamp());
    }
}
