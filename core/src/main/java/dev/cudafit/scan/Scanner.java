package dev.cudafit.scan;

import dev.cudafit.binary.BinaryReader;
import dev.cudafit.binary.Bytes;
import dev.cudafit.binary.Format;
import dev.cudafit.binary.MalformedException;
import dev.cudafit.facts.NativeFile;
import dev.cudafit.facts.Scan;
import dev.cudafit.model.Platform;
import dev.cudafit.result.UnreadableFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads everything under the paths that the user named. A file that cannot be read never stops the rest. */
public final class Scanner {
    private final BinaryReader.Depth depth;
    private final FactCache cache;
    private final Consumer<String> progress;

    /** {@code progress} is told the path of each file before it is read. */
    public Scanner(BinaryReader.Depth depth, FactCache cache, Consumer<String> progress) {
        this.depth = depth;
        this.cache = cache;
        this.progress = progress;
    }

    /**
     * Which natives of an archive or folder to read.
     *
     * @param suffices if no native for the platform satisfies this, those for other platforms are read after all
     */
    public record Selection(Optional<Platform> platform, Predicate<NativeFile> suffices) {
        public static final Selection ALL = new Selection(Optional.empty(), file -> true);
    }

    public Scan scan(List<Path> inputs, Selection selection) {
        List<NativeFile> files = new ArrayList<>();
        List<String> withoutNatives = new ArrayList<>();
        Map<Platform, Integer> otherPlatforms = new LinkedHashMap<>();
        List<UnreadableFile> unreadable = new ArrayList<>();
        for (Path input : inputs) {
            Harvest harvest = read(input, selection.platform());
            if (!harvest.passedOver.isEmpty()
                    && harvest.unreadable.isEmpty()
                    && harvest.files.stream().noneMatch(selection.suffices())) {
                harvest = read(input, Optional.empty());
            }
            if (harvest.files.isEmpty() && harvest.unreadable.isEmpty()) {
                withoutNatives.add(input.toString());
            }
            files.addAll(harvest.files);
            unreadable.addAll(harvest.unreadable);
            harvest.passedOver.forEach((platform, count) -> otherPlatforms.merge(platform, count, Integer::sum));
        }
        List<String> names = inputs.stream().map(Path::toString).toList();
        return new Scan(names, files, withoutNatives, otherPlatforms, unreadable);
    }

    private Harvest read(Path input, Optional<Platform> platform) {
        Harvest harvest = new Harvest(platform);
        if (Files.isDirectory(input)) {
            Folders.files(input, harvest::fail).forEach(file -> readFile(file, false, harvest));
        } else {
            readFile(input, true, harvest);
        }
        return harvest;
    }

    private void readFile(Path path, boolean wasNamed, Harvest harvest) {
        String name = path.toString();
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (!attributes.isRegularFile()) {
                // Opening a pipe would block.
                throw new MalformedException("not a regular file");
            }
            try (FileChannel channel = FileChannel.open(path)) {
                Bytes bytes = Bytes.of(channel);
                Format format = FileNames.formatOf(name, bytes, wasNamed);
                if (format == Format.ZIP) {
                    String identity = attributes.size() + " " + attributes.lastModifiedTime();
                    new ZipReader(name, attributes.size(), depth, cache, harvest, progress).read(path, identity);
                } else if (wasNamed || harvest.wants(name, format, bytes)) {
                    progress.accept(name);
                    harvest.files.add(new NativeFile(name, List.of(), BinaryReader.read(bytes, format, depth)));
                }
            }
        } catch (IOException e) {
            harvest.fail(name, e);
        }
    }
}
