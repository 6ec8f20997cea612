package dev.cudafit.read.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cudafit.base.FilePath;
import dev.cudafit.catalog.HostLibraries;
import dev.cudafit.catalog.Libraries;
import dev.cudafit.catalog.SystemNames;
import dev.cudafit.model.code.Mention;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Scan;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.code.Trace;
import dev.cudafit.model.python.PythonEnvironment;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.model.workload.Usage;
import dev.cudafit.predict.python.NamedEnvironment;
import dev.cudafit.read.files.FileNames;
import dev.cudafit.read.files.Scanner;
import dev.cudafit.read.machine.VolumeMachine;
import dev.cudafit.read.volume.Node;
import dev.cudafit.result.UnreadableFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Goes through all the files of an image for its {@link Inventory}. */
final class InventorySearch {
    private static final Pattern GPU_CODE = Pattern.compile("(?i).*\\.(ptx|cubin|fatbin)");
    private static final Pattern NEVER_LOADED =
            Pattern.compile(".*\\.(py[ci]?|h|hpp|cuh|txt|json|gz|o|ko|debug|png|jpe?g|mo|p[lm]|js)");
    private static final Pattern SYSTEM_FILE = Pattern.compile("(/usr)?/(s?bin|lib|lib64|libexec|share)/.*");

    private final VolumeMachine image;
    private final Scanner scanner;
    private final List<FilePath> pythonFolders = new ArrayList<>();
    private final List<FilePath> natives = new ArrayList<>();
    private final List<FilePath> jars = new ArrayList<>();

    InventorySearch(VolumeMachine image, Scanner scanner) {
        this.image = image;
        this.scanner = scanner;
    }

    /** {@code pythonAt} reads an environment, and keeps it for the caller. */
    Inventory find(
            Optional<NamedEnvironment> active, Function<FilePath, Optional<NamedEnvironment>> pythonAt, Usage usage)
            throws IOException {
        walk(image.volume().top(), FilePath.ROOT, false);
        List<PythonEnvironment> judged = new ArrayList<>();
        active.ifPresent(one -> judged.add(one.python().environment()));
        List<FilePath> others = new ArrayList<>();
        for (FilePath folder : pythonFolders) {
            // A CPU build is the image's fault only where it is the one that Python imports.
            if (!isIn(judged, folder)) {
                pythonAt.apply(folder)
                        .filter(one -> one.hasCudaBuilds() || (!usage.used().isEmpty() && one.hasGpuPackages(usage)))
                        .ifPresent(one -> {
                            judged.add(one.python().environment());
                            others.add(folder);
                        });
            }
        }
        natives.removeIf(file -> isIn(judged, file));
        return new Inventory(active.isPresent(), others, nativesWithCuda(), jarsWithCuda());
    }

    /** conda keeps its other environments inside the first one. */
    private boolean isIn(List<PythonEnvironment> environments, FilePath path) {
        return environments.stream()
                .anyMatch(one -> one.sitePackages().stream().anyMatch(path::startsWith)
                        || (pythonFolders.contains(one.prefix())
                                && path.startsWith(one.prefix())
                                && !path.startsWith(one.prefix().resolve("envs"))));
    }

    private void walk(Node.Folder folder, FilePath at, boolean isInPython) throws IOException {
        List<String> names = folder.names();
        boolean isPython = !isInPython
                && (names.contains("pyvenv.cfg")
                        || names.contains("conda-meta")
                        || names.stream().anyMatch(name -> name.endsWith(".dist-info"))
                        || at.name().matches("(site|dist)-packages"));
        if (isPython && !at.equals(FilePath.ROOT)) {
            pythonFolders.add(at);
        }
        for (String name : names) {
            Node child = folder.child(name).orElseThrow();
            FilePath path = at.resolve("./" + name);
            if (child instanceof Node.Folder inner && !isLeftOut(path)) {
                walk(
                        inner,
                        path,
                        (isInPython || isPython) && !at.equals(FilePath.ROOT) && !(isPython && name.equals("envs")));
            } else if (child instanceof Node.File file
                    && !NEVER_LOADED.matcher(name).matches()) {
                consider(file, path);
            }
        }
    }

    private static boolean isLeftOut(FilePath path) {
        return SystemNames.STORE_PATH.has(path.toString()) || SystemNames.TOOLKIT_PATH.has(path.toString());
    }

    private void consider(Node.File file, FilePath path) throws IOException {
        if (FileNames.isJar(path.name())) {
            jars.add(path);
        } else if ((GPU_CODE.matcher(path.name()).matches() || isElf(file))
                && !isLeftOut(path)
                && Libraries.recognise(path.name()).isEmpty()
                && HostLibraries.capabilityOf(path.name()).isEmpty()
                && !SystemNames.isPartOfSystem(path.name())) {
            natives.add(path);
        }
    }

    private static boolean isElf(Node.File file) throws IOException {
        byte[] magic = new byte[(int) Math.min(4, file.size())];
        file.open().read(0, magic, 0, magic.length);
        return new String(magic, ISO_8859_1).equals("\177ELF");
    }

    /** Those that use it, those that hide a part of themselves, and the programs that link to either. */
    private List<FilePath> nativesWithCuda() {
        Scan scan = scan(natives);
        Set<String> found = new LinkedHashSet<>(inDoubt(scan));
        Set<String> libraries = new HashSet<>();
        List<NativeFile> rest = new ArrayList<>(scan.files());
        for (boolean hasGrown = true; hasGrown; ) {
            List<NativeFile> reached = rest.stream()
                    .filter(file -> usesCuda(file)
                            || file.binary().linkage().allNeeded().stream().anyMatch(libraries::contains))
                    .toList();
            for (NativeFile file : reached) {
                found.add(file.file());
                libraries.add(file.binary().linkage().soname().orElse(file.fileName()));
            }
            hasGrown = rest.removeIf(file -> found.contains(file.file()));
        }
        return natives.stream().filter(path -> found.contains(path.toString())).toList();
    }

    /** A distribution's FFmpeg and its like open CUDA by name if they are asked to, and work without. */
    private static boolean usesCuda(NativeFile file) {
        CudaFile cuda = CudaFile.of(file);
        if (SYSTEM_FILE.matcher(file.file()).matches()) {
            return !cuda.libraries().isEmpty()
                    || cuda.startsRuntime()
                    || cuda.gpuCode().inSections().findAny().isPresent();
        }
        return cuda.usesCuda() || file.binary().traces().contains(Trace.OPENS_CUDA);
    }

    private List<FilePath> jarsWithCuda() {
        Scan scan = scan(jars);
        Set<String> found = new HashSet<>(inDoubt(scan));
        scan.files().stream().filter(file -> CudaFile.of(file).usesCuda()).forEach(file -> found.add(file.file()));
        scan.mentions().stream()
                .filter(mention -> mention.kind() == Mention.Kind.CLASS)
                .forEach(mention -> found.add(outermost(mention.path())));
        scan.jars().builds().forEach(build -> found.add(outermost(build.path())));
        return jars.stream().filter(path -> found.contains(path.toString())).toList();
    }

    /** Compilers and test suites ship broken files on purpose. */
    private static List<String> inDoubt(Scan scan) {
        return Stream.concat(
                        scan.skipped().stream()
                                .filter(one -> one.kind() != Skipped.Kind.UNLINKED_OBJECT)
                                .map(Skipped::path),
                        scan.unreadable().stream().map(UnreadableFile::path))
                .map(InventorySearch::outermost)
                .filter(path -> !path.matches(".*/(tests?|test_?data|fixtures)/.*"))
                .toList();
    }

    private static String outermost(String path) {
        return path.split("!/", 2)[0];
    }

    private Scan scan(List<FilePath> files) {
        return scanner.scanApplication(
                List.of(image.volume().root()),
                ImageContents.selecting(image.machine().platform(), files, List.of()));
    }
}
