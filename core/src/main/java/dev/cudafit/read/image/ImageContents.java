package dev.cudafit.read.image;

import static java.util.stream.Collectors.toMap;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.FileTree;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.CudaImage;
import dev.cudafit.model.code.Scan;
import dev.cudafit.model.container.ImageConfig;
import dev.cudafit.model.container.ImageFacts;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.model.workload.Usage;
import dev.cudafit.predict.python.NamedEnvironment;
import dev.cudafit.read.files.FactCache;
import dev.cudafit.read.files.Failures;
import dev.cudafit.read.files.Scanner;
import dev.cudafit.read.machine.VolumeMachine;
import dev.cudafit.read.volume.Volume;
import dev.cudafit.result.BadInputException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The workload of an image: what its entry point starts, and its Python environments, JVM applications and other CUDA programs. */
public final class ImageContents {
    private final String name;
    private final StartCommand start;
    private final VolumeMachine image;
    private final FileTree tree;
    private final Inventory inventory;
    private final Map<FilePath, Optional<NamedEnvironment>> pythons = new HashMap<>();
    private final Consumer<String> progress;

    /** {@code name} is what the user calls the image. */
    public ImageContents(
            String name, StoredImage.Variant variant, Usage usage, FactCache cache, Consumer<String> progress) {
        this.name = name;
        this.progress = progress;
        Volume volume = new Volume(variant.files(progress));
        this.tree = VolumeMachine.filesOf(volume);
        this.start = StartCommand.of(variant.config(), tree);
        this.image = VolumeMachine.ofContainer(volume, variant.config().with(start.environment()), start.python());
        Scanner scanner =
                new Scanner(new Scanner.Depth(false, file -> !CudaFile.of(file).usesCuda()), cache, progress);
        try {
            this.inventory = cache.get(
                    "inventory " + variant.id() + new TreeSet<>(usage.used()),
                    Inventory.class,
                    () -> new InventorySearch(image, scanner).find(image.activePython(name), this::pythonAt, usage));
        } catch (IOException e) {
            throw new BadInputException("cannot read " + name + ": " + Failures.reason(e));
        }
    }

    private Optional<NamedEnvironment> pythonAt(FilePath folder) {
        return pythons.computeIfAbsent(folder, any -> image.pythonAt(folder, name, progress));
    }

    public VolumeMachine image() {
        return image;
    }

    public StartCommand start() {
        return start;
    }

    public ImageFacts facts(ImageConfig config) {
        return new ImageFacts(
                name,
                config,
                ImageFacts.Sight.FILES,
                image.libcudas(),
                image.hostsFolder(),
                CudaImage.ofVariables(config.environment(), system()),
                Optional.empty());
    }

    /** As the tags of nvidia/cuda name it. */
    private String system() {
        Map<String, String> fields = tree.text(FilePath.parse("/etc/os-release"))
                .orElse("")
                .lines()
                .map(line -> line.replace("\"", "").split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(toMap(pair -> pair[0], pair -> pair[1], (first, later) -> later));
        String version = fields.getOrDefault("VERSION_ID", "").replaceAll("[^\\d.]", "");
        return switch (fields.getOrDefault("ID", "")) {
            case "ubuntu" -> "ubuntu" + version;
            case "rocky" -> "rockylinux" + version.split("\\.", -1)[0];
            case "rhel" -> "ubi" + version.split("\\.", -1)[0];
            case "amzn" -> "amzn" + version;
            default -> "ubuntu";
        };
    }

    public List<NamedEnvironment> environments() {
        return Stream.concat(
                        inventory.hasActivePython() ? image.activePython(name).stream() : Stream.empty(),
                        inventory.environments().stream().flatMap(folder -> pythonAt(folder).stream()))
                .toList();
    }

    /** Reads all but the environments. */
    public Scan scan(Scanner scanner) {
        List<FilePath> files = new ArrayList<>(inventory.files());
        // An interpreter is judged with the packages that it imports.
        start.started().stream()
                .filter(program -> environments().isEmpty() || !program.name().startsWith("python"))
                .forEach(files::add);
        List<FilePath> classPath = start.classPath();
        boolean startsCudaApplication =
                inventory.jars().stream().anyMatch(jar -> classPath.stream().anyMatch(jar::startsWith));
        for (FilePath jar : inventory.jars()) {
            // A jar that lies beside a class path, and is not on it, is not loaded.
            if (!startsCudaApplication || classPath.stream().noneMatch(entry -> jar.startsWith(entry.parent()))) {
                Stream.of(jar.parent(), jar.parent().parent())
                        .forEach(folder -> tree.glob(folder, "*.jar")
                                .forEach(other -> tree.real(other).ifPresent(files::add)));
                files.add(jar);
            }
        }
        boolean hasClassFolders = classPath.stream().anyMatch(tree::isFolder);
        Scan scan = scanner.scanApplication(
                List.of(image.volume().rootCalled(name)),
                selecting(
                        image.machine().platform(),
                        files,
                        startsCudaApplication || hasClassFolders ? classPath : List.of()));
        return environments().isEmpty() ? scan : scan.withCodeIn(Set.of(name));
    }

    /** Takes some files, and all that lies in or below some other paths. */
    public static Scanner.Selection selecting(Platform platform, Collection<FilePath> files, List<FilePath> trees) {
        Set<String> wanted = new HashSet<>();
        Stream.concat(files.stream(), trees.stream())
                .forEach(file -> IntStream.rangeClosed(1, file.depth())
                        .forEach(length -> wanted.add(file.prefix(length).toString())));
        List<String> prefixes = trees.stream().map(folder -> folder + "/").toList();
        return new Scanner.Selection(
                Optional.of(platform),
                file -> CudaFile.of(file).usesCuda(),
                path -> wanted.contains(path.toString()) || prefixes.stream().anyMatch(path.toString()::startsWith));
    }
}
