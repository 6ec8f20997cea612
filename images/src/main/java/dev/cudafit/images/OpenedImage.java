package dev.cudafit.images;

import static java.util.Comparator.comparing;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Platform;
import dev.cudafit.base.Words;
import dev.cudafit.base.json.JsonValue;
import dev.cudafit.model.container.ImageConfig;
import dev.cudafit.read.files.Failures;
import dev.cudafit.read.image.StoredImage;
import dev.cudafit.read.volume.Node;
import dev.cudafit.result.BadInputException;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An image in some store. Its manifests are read when they are first needed. */
final class OpenedImage implements StoredImage {
    private final String name;
    private final BlobStore store;
    private final LayerCache cache;
    private @Nullable Manifest top;

    OpenedImage(String name, BlobStore store, LayerCache cache) {
        this.name = name;
        this.store = store;
        this.cache = cache;
    }

    static BadInputException unreadable(String name, IOException cause) {
        return new BadInputException("cannot read the image " + name + ": " + Failures.reason(cause));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isRemote() {
        return store.isRemote();
    }

    @Override
    public Variant variantFor(Platform.Cpu cpu) {
        try {
            top = top == null ? store.top() : top;
            Manifest.Image image = choose(top, cpu, 0);
            if (image.layers().size() > ImageLimits.LAYERS) {
                throw new IOException("it has more than " + Words.number(ImageLimits.LAYERS) + " layers");
            }
            return new Chosen(image, configOf(store.bytesOf(image.config(), ImageLimits.CONFIG_BYTES)));
        } catch (IOException e) {
            throw unreadable(name, e);
        }
    }

    private Manifest.Image choose(Manifest manifest, Platform.Cpu cpu, int depth) throws IOException {
        if (manifest instanceof Manifest.Image image) {
            return image;
        }
        if (depth > ImageLimits.INDEX_DEPTH) {
            throw new IOException("its indexes are nested more than " + ImageLimits.INDEX_DEPTH + " deep");
        }
        Descriptor best = ((Manifest.Index) manifest)
                .manifests().stream()
                        .filter(not(Descriptor::isAttestation))
                        .min(comparing((Descriptor one) -> !store.has(one)).thenComparingInt(one -> distance(one, cpu)))
                        .orElseThrow(() -> new IOException("its index lists no image"));
        return choose(store.manifest(best), cpu, depth + 1);
    }

    /** The platform that is asked for comes first, then one that is not stated, then any other with CUDA. */
    private static int distance(Descriptor image, Platform.Cpu cpu) {
        return image.system()
                .map(Platform::parse)
                .map(own -> own.os() != Platform.Os.LINUX ? 4 : own.cpu() == cpu ? 0 : own.canRunCuda() ? 2 : 3)
                .orElse(1);
    }

    static ImageConfig configOf(byte[] text) throws IOException {
        JsonValue json = JsonValue.parse(text, "its configuration");
        String os = json.get("os").text();
        if (!os.isEmpty() && !os.equals("linux")) {
            throw new IOException("it is for " + os + ", and NVIDIA's runtime starts only images for Linux");
        }
        JsonValue config = json.get("config");
        Map<String, String> environment = new TreeMap<>();
        config.get("Env").texts().stream()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> environment.put(pair[0], pair[1]));
        // Tools that add layers to an empty image leave the platform out, and Docker then takes it for its own.
        String cpu = json.get("architecture").text();
        return new ImageConfig(
                "linux/" + (cpu.isEmpty() ? "amd64" : cpu),
                Collections.unmodifiableMap(environment),
                Stream.concat(config.get("Entrypoint").texts().stream(), config.get("Cmd").texts().stream())
                        .toList(),
                FilePath.parse("/" + config.get("WorkingDir").text()));
    }

    private final class Chosen implements Variant {
        private final Manifest.Image manifest;
        private final ImageConfig config;

        Chosen(Manifest.Image manifest, ImageConfig config) {
            this.manifest = manifest;
            this.config = config;
        }

        @Override
        public String id() {
            return Stream.concat(Stream.of(manifest.config()), manifest.layers().stream())
                    .map(blob -> blob.digest().text())
                    .collect(joining(" "));
        }

        @Override
        public ImageConfig config() {
            return config;
        }

        @Override
        public boolean isCached() {
            return manifest.layers().stream().allMatch(layer -> cache.has(layer.digest()));
        }

        @Override
        public Node.Folder files(Consumer<String> progress) {
            try {
                return new LayerReader(store, cache).merge(manifest.layers(), progress);
            } catch (IOException e) {
                throw unreadable(name, e);
            }
        }
    }
}
