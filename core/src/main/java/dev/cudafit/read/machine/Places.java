package dev.cudafit.read.machine;

import static java.util.function.Predicate.not;

import dev.cudafit.base.FilePath;
import dev.cudafit.catalog.Layout;
import dev.cudafit.catalog.StandardFolders;
import dev.cudafit.model.machine.Place;
import dev.cudafit.read.python.Environments;
import dev.cudafit.result.FoundVia;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the installations that the environment selects and that installers leave, in search order. */
record Places(Site site, Root root) {
    static final FilePath DEFAULT_TOOLKIT = FilePath.parse("/usr/local/cuda");

    private static final Set<String> BELOW_ROOT = Set.of(
            "lib",
            "lib64",
            "bin",
            "include",
            "cccl",
            "x64",
            "x86_64",
            "arm64",
            "nvvm",
            "libdevice",
            "extras",
            "CUPTI",
            "stubs",
            "Library",
            "targets");

    /** Those that come before the system's loader. A variable's folder is listed even if it does not exist. */
    List<Place> selected() {
        List<Place> places = new ArrayList<>();
        site.explicit()
                .forEach(folder -> places.addAll(Stream.concat(
                                wheels(FoundVia.EXPLICIT, folder).stream(), Stream.of(at(FoundVia.EXPLICIT, folder)))
                        .toList()));
        virtualEnvironment().ifPresent(venv -> places.addAll(wheels(FoundVia.SITE_PACKAGES, venv)));
        site.folders("PYTHONPATH").stream()
                .filter(this::holdsWheels)
                .forEach(folder -> places.add(at(FoundVia.SITE_PACKAGES, folder)));
        site.folder("CONDA_PREFIX").ifPresent(prefix -> {
            places.addAll(wheels(FoundVia.SITE_PACKAGES, prefix));
            places.add(new Place(FoundVia.CONDA, prefix, root.real(prefix).orElse(prefix), Layout.CONDA, false));
        });
        for (FoundVia via : List.of(FoundVia.CUDNN_PATH, FoundVia.NCCL_HOME, FoundVia.CUDA_PATH, FoundVia.CUDA_HOME)) {
            site.folder(via.key()).ifPresent(folder -> places.add(at(via, folder)));
        }
        return places;
    }

    /** Those that nothing selects. */
    List<Place> standard() {
        List<Place> places = new ArrayList<>();
        if (virtualEnvironment().filter(not(this::seesSystemPackages)).isEmpty()) {
            site.folder("PYTHONUSERBASE")
                    .or(() -> site.home().map(home -> home.resolve(".local")))
                    .ifPresent(base -> places.addAll(wheels(FoundVia.SYSTEM_PYTHON, base)));
            site.folder("APPDATA")
                    .ifPresent(data -> root.glob(data, "Python/Python3*/site-packages")
                            .forEach(folder -> places.add(at(FoundVia.SYSTEM_PYTHON, folder))));
            Stream.concat(pythonPrefix().stream(), Stream.of(FilePath.parse("/usr/local")))
                    .forEach(prefix -> places.addAll(wheels(FoundVia.SYSTEM_PYTHON, prefix)));
        }
        expand(StandardFolders.TOOLKIT).forEach(folder -> places.add(at(FoundVia.STANDARD_FOLDER, folder)));
        expand(StandardFolders.CACHE).forEach(folder -> places.add(at(FoundVia.JVM_CACHE, folder)));
        return places;
    }

    List<FilePath> expand(StandardFolders folders) {
        return folders.on(site.platform()).stream()
                .flatMap(pattern -> pattern.startsWith("~/")
                        ? site.home().stream().flatMap(home -> root.glob(home, pattern.substring(2)).stream())
                        : root.glob(FilePath.ROOT, pattern).stream())
                .toList();
    }

    Place at(FoundVia via, FilePath folder) {
        return new Place(
                via,
                folder,
                root.real(folder).orElse(folder),
                root.isFolder(folder.resolve("conda-meta"))
                        ? Layout.CONDA
                        : holdsWheels(folder) ? Layout.WHEELS : Layout.PREFIX,
                root.list(folder).stream()
                        .noneMatch(name -> BELOW_ROOT.contains(name) || name.contains(".so") || name.equals("nvidia")));
    }

    /** That of the nvcc on PATH, else the one that the installer's link leads to. */
    Optional<FilePath> defaultToolkit() {
        return site.onPath(root, "nvcc")
                .findFirst()
                .flatMap(root::program)
                .map(nvcc -> homeOf(nvcc.parent()))
                .or(() -> root.real(DEFAULT_TOOLKIT));
    }

    /** The root of the installation that a real folder is part of. */
    FilePath homeOf(FilePath folder) {
        for (int depth = folder.depth(); depth > 0; depth--) {
            if (holdsWheels(folder.prefix(depth))) {
                return folder.prefix(depth);
            }
        }
        // One release of the HPC SDK keeps its toolkit, maths and communication libraries in separate trees.
        int sdk = folder.names().indexOf("hpc_sdk");
        if (sdk >= 0 && folder.depth() > sdk + 3) {
            return folder.prefix(sdk + 3);
        }
        FilePath home = folder;
        while (BELOW_ROOT.contains(home.name())
                || home.name().endsWith("-linux-gnu")
                || home.parent().name().equals("targets")) {
            home = home.parent();
        }
        return home;
    }

    private List<Place> wheels(FoundVia via, FilePath prefix) {
        Set<Optional<FilePath>> seen = new HashSet<>();
        // conda links python3.1 to python3.11, and a venv lib64 to lib.
        return Environments.SITE_PACKAGES.stream()
                .flatMap(pattern -> root.glob(prefix, pattern).stream())
                .filter(folder -> seen.add(root.real(folder)))
                .map(folder -> at(via, folder))
                .toList();
    }

    /** "pip install --target" gives a folder of any name. */
    private boolean holdsWheels(FilePath folder) {
        return folder.name().equals("site-packages")
                || folder.name().equals("dist-packages")
                || (root.isFolder(folder.resolve("nvidia"))
                        && root.list(folder).stream().anyMatch(name -> name.endsWith(".dist-info")));
    }

    /** Container images put a virtual environment on PATH without activating it. */
    private Optional<FilePath> virtualEnvironment() {
        return site.folder("VIRTUAL_ENV")
                .or(() -> site.folders("UV_PROJECT_ENVIRONMENT").stream().findFirst())
                .or(() -> pythonPrefix().filter(prefix -> root.exists(prefix.resolve("pyvenv.cfg"))));
    }

    private boolean seesSystemPackages(FilePath venv) {
        return root.text(venv.resolve("pyvenv.cfg"))
                .orElse("")
                .matches("(?is).*include-system-site-packages\\s*=\\s*true.*");
    }

    /** A virtual environment's python is a link, which may dangle in a copied tree. */
    private Optional<FilePath> pythonPrefix() {
        List<String> names = site.platform().isWindows() ? List.of("python.exe") : List.of("python3", "python");
        return site.folders("PATH").stream()
                .filter(folder -> names.stream().anyMatch(name -> root.hasEntry(folder.resolve(name))))
                .findFirst()
                .map(folder ->
                        folder.name().equals("bin") || folder.name().equals("Scripts") ? folder.parent() : folder);
    }
}
