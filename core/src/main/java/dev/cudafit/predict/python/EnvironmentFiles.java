package dev.cudafit.predict.python;

import static java.util.stream.Collectors.toCollection;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.KnownPackage;
import dev.cudafit.model.python.Distribution;
import dev.cudafit.model.python.InstalledPython;
import dev.cudafit.model.python.PythonEnvironment;
import dev.cudafit.model.workload.CudaFile;
import dev.cudafit.predict.loader.Mapped;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The native files of an environment: who owns each, and which lead to CUDA. */
public final class EnvironmentFiles {
    private static final Pattern MODULE = Pattern.compile(".*\\.(cpython-[^.]*\\.so|abi3\\.so|pyd)|(?!lib)[^.]*\\.so");

    private final PythonEnvironment environment;
    private final Map<FilePath, List<Distribution>> claims = new HashMap<>();
    private final Map<String, Distribution> unlisted = new LinkedHashMap<>();
    private final Map<String, List<FilePath>> installedByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, List<CudaFile>> needers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final IdentityHashMap<Distribution, List<CudaFile>> byOwner = new IdentityHashMap<>();
    private final Map<String, CudaFile> byPath = new HashMap<>();
    private final Set<String> reachingCuda = new HashSet<>();

    public EnvironmentFiles(InstalledPython python) {
        this.environment = python.environment();
        for (Distribution distribution : environment.distributions()) {
            distribution.natives().forEach((path, state) -> {
                claims.computeIfAbsent(path, any -> new ArrayList<>()).add(distribution);
                if (state != Distribution.State.GONE) {
                    installedByName
                            .computeIfAbsent(path.name(), any -> new ArrayList<>())
                            .add(path);
                }
            });
        }
        python.files().forEach(file -> add(CudaFile.of(file)));
        findReach();
    }

    private void add(CudaFile file) {
        FilePath path = pathOf(file);
        byPath.put(file.path(), file);
        if (!claims.containsKey(path)
                && !file.file().isInArchive()
                && !ownersOf(path).isEmpty()) {
            installedByName
                    .computeIfAbsent(path.name(), any -> new ArrayList<>())
                    .add(path);
        }
        ownersOf(path)
                .forEach(owner ->
                        byOwner.computeIfAbsent(owner, any -> new ArrayList<>()).add(file));
        file.binary()
                .linkage()
                .allNeeded()
                .forEach(name ->
                        needers.computeIfAbsent(name, any -> new ArrayList<>()).add(file));
    }

    /** Goes by names alone, which spares simulating the loader for the hundreds of files that have nothing to do with CUDA. */
    private void findReach() {
        Queue<CudaFile> pending = byPath.values().stream()
                .filter(file -> file.usesCuda() || extendedBy(file).isPresent())
                .collect(toCollection(ArrayDeque::new));
        for (CudaFile file = pending.poll(); file != null; file = pending.poll()) {
            if (reachingCuda.add(file.path())) {
                pending.addAll(needersOf(file));
            }
        }
    }

    /** The framework that a file links to, if it is an extension of one. */
    static Optional<KnownPackage> extendedBy(CudaFile file) {
        return KnownPackage.all().stream()
                .filter(known -> file.binary().linkage().allNeeded().stream().anyMatch(known::isExtendedThrough))
                .findFirst();
    }

    static FilePath pathOf(CudaFile file) {
        return FilePath.parse(file.file().file());
    }

    /** Whether Python would take a file of this name for an extension module. */
    public static boolean isModule(String fileName) {
        return MODULE.matcher(fileName).matches();
    }

    private static Set<String> namesOf(CudaFile file) {
        Set<String> names = new LinkedHashSet<>(List.of(file.name()));
        file.binary().linkage().soname().ifPresent(names::add);
        return names;
    }

    /** Those whose metadata lists a file; else the one in whose folder it lies; else one that is named after its top folder. */
    public List<Distribution> ownersOf(FilePath path) {
        List<Distribution> listed = claims.get(path);
        if (listed != null) {
            return listed;
        }
        List<Distribution> around = environment.distributions().stream()
                .filter(one -> one.folders().stream().anyMatch(path::startsWith))
                .toList();
        if (around.size() == 1) {
            return around;
        }
        // A folder that several packages share, such as nvidia, says nothing.
        Optional<FilePath> top = environment.sitePackages().stream()
                .filter(path::startsWith)
                .findFirst()
                .map(site -> path.prefix(Math.min(site.depth() + 1, path.depth())))
                .or(() -> Optional.of(path).filter(inside -> inside.startsWith(environment.prefix())));
        return top.stream()
                .map(place -> unlisted.computeIfAbsent(
                        place.name().split("\\.", -1)[0], name -> Distribution.unlisted(name, place)))
                .toList();
    }

    /** The one that most of its extension modules are for; failing those, most of its files. */
    public Optional<Platform> platform() {
        Map<Platform, Integer> weights = new HashMap<>();
        for (CudaFile file : byPath.values()) {
            file.platform()
                    .ifPresent(own -> weights.merge(own, isModule(file.name()) ? byPath.size() : 1, Integer::sum));
        }
        return weights.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    /** Those with metadata, then those that stand for files without. */
    public List<Distribution> distributions() {
        return Stream.concat(environment.distributions().stream(), unlisted.values().stream())
                .toList();
    }

    List<CudaFile> of(Distribution owner) {
        return byOwner.getOrDefault(owner, List.of());
    }

    /** The file that a loader has mapped, by the path that led to it or by its real one. */
    public Optional<CudaFile> of(Mapped file) {
        return at(file.located().shownPath()).or(() -> at(file.realPath().toString()));
    }

    public Optional<CudaFile> at(String path) {
        return Optional.ofNullable(byPath.get(path));
    }

    /** The paths of the installed files of a name, read or not. */
    public List<FilePath> named(String name) {
        return installedByName.getOrDefault(name, List.of());
    }

    Stream<FilePath> installed() {
        return installedByName.values().stream().flatMap(List::stream);
    }

    boolean reachesCuda(CudaFile file) {
        return reachingCuda.contains(file.path());
    }

    /** The files that link to a library of this one's name. */
    List<CudaFile> needersOf(CudaFile file) {
        return namesOf(file).stream()
                .flatMap(name -> needers.getOrDefault(name, List.of()).stream())
                .toList();
    }
}
