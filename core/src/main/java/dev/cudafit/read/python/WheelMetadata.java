package dev.cudafit.read.python;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.FileTree;
import dev.cudafit.base.PackageVersion;
import dev.cudafit.base.json.Json;
import dev.cudafit.model.python.Distribution;
import dev.cudafit.model.python.PackageRequirement;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one package's dist-info or egg-info folder. What cannot be read becomes the package's damage, and the rest still counts. */
public final class WheelMetadata {
    private static final Pattern FINDER_PATH = Pattern.compile("'[\\w.]+': '((?:/|\\w:)[^']*)'");

    private final FileTree files;
    private final DistInfo info;
    private final FilePath site;
    private final Map<FilePath, Distribution.State> natives = new LinkedHashMap<>();
    private final Set<String> topNames = new LinkedHashSet<>();
    private final List<String> damage = new ArrayList<>();

    private WheelMetadata(FileTree files, DistInfo info) {
        this.files = files;
        this.info = info;
        this.site = info.path().parent();
    }

    public static Distribution read(FileTree files, DistInfo info) {
        return new WheelMetadata(files, info).read();
    }

    private Distribution read() {
        Map<String, List<String>> headers = headers();
        String version = first(headers, "version").orElse(info.version());
        Distribution.Installer installer = switch (text("INSTALLER")
                .orElse("pip")
                .strip()
                .toLowerCase(Locale.ROOT)
                .split("[ -]", -1)[0]) {
            case "pip" -> Distribution.Installer.PIP;
            case "uv" -> Distribution.Installer.UV;
            default -> Distribution.Installer.OTHER;
        };
        readRecord();
        Optional<Distribution.Project> project = project().or(this::projectOnPath);
        List<PackageRequirement> requires = requirements(headers);
        // A system's package manager leaves it out on purpose.
        if (topNames.isEmpty() && !info.isEgg() && installer != Distribution.Installer.OTHER) {
            damage.add(
                    files.list(info.path()).contains("RECORD")
                            ? "its RECORD is empty or may not be read"
                            : Distribution.NO_RECORD);
        }
        return new Distribution(
                first(headers, "name").orElse(info.name()),
                version,
                installer,
                info.path(),
                List.of(),
                PackageVersion.tryParse(version)
                        .flatMap(known -> known.local().stream()
                                .filter(part -> part.matches("(cu|cuda|rocm)\\d.*|[cx]pu"))
                                .findFirst())
                        .map(part -> part.replaceFirst("(?<=\\d)[a-z].*", "")),
                requires,
                List.of(),
                Collections.unmodifiableMap(natives),
                folders(project),
                project,
                damage.stream().findFirst());
    }

    private Optional<String> text(String name) {
        return files.text(info.path().resolve(name));
    }

    private static Optional<String> first(Map<String, List<String>> headers, String name) {
        return headers.getOrDefault(name, List.of()).stream()
                .filter(not(String::isEmpty))
                .findFirst();
    }

    /** They are in the form of an e-mail's. An old egg-info is a single file. */
    private Map<String, List<String>> headers() {
        String name = info.isEgg() ? "PKG-INFO" : "METADATA";
        Optional<String> text = text(name).or(() -> files.text(info.path()));
        Map<String, List<String>> headers = new HashMap<>();
        for (String line : headerLines(text.orElse(""))) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                headers.computeIfAbsent(line.substring(0, colon).toLowerCase(Locale.ROOT), any -> new ArrayList<>())
                        .add(line.substring(colon + 1).strip());
            }
        }
        if (text.isEmpty()) {
            damage.add("its " + name + " is missing or may not be read");
        } else if (first(headers, "name").isEmpty() || first(headers, "version").isEmpty()) {
            damage.add("its " + name + " gives no name or no version");
        }
        return headers;
    }

    /** They end at an empty line, and one that is indented continues the one before it. A whole licence may be among them. */
    private static List<String> headerLines(String text) {
        List<String> lines = new ArrayList<>();
        int start = 0;
        for (int at = text.indexOf('\n'); start < text.length(); at = text.indexOf('\n', at + 1)) {
            boolean isLast = at < 0 || text.startsWith("\n", at + 1) || text.startsWith("\r\n", at + 1);
            if (isLast || !(text.startsWith(" ", at + 1) || text.startsWith("\t", at + 1))) {
                lines.add(text.substring(start, at < 0 ? text.length() : at).replace("\uFEFF", ""));
                start = isLast ? text.length() : at + 1;
            }
        }
        return lines;
    }

    private List<PackageRequirement> requirements(Map<String, List<String>> headers) {
        List<PackageRequirement> requires = new ArrayList<>();
        for (String line : headers.getOrDefault("requires-dist", List.of())) {
            PackageRequirement.tryParse(line)
                    .ifPresentOrElse(
                            requires::add, () -> damage.add("its requirement '" + line + "' is not of PEP 508"));
        }
        return List.copyOf(requires);
    }

    /** A RECORD has a line of path, hash and size for each file. */
    private void readRecord() {
        String record = text("RECORD").orElse("");
        for (String line : record.replace('\r', '\n').split("\n", -1)) {
            if (line.isBlank()) {
                continue;
            }
            int size = line.lastIndexOf(',');
            int hash = line.lastIndexOf(',', size - 1);
            if (hash <= 0) {
                damage.add("its RECORD has a line that is no path, hash and size");
                continue;
            }
            String path = (line.startsWith("\"") && hash > 1
                            ? line.substring(1, hash - 1).replace("\"\"", "\"")
                            : line.substring(0, hash))
                    .replace('\\', '/');
            int slash = path.indexOf('/');
            topNames.add(slash < 0 ? path : path.substring(0, slash));
            if (NativeNames.isNative(path)) {
                FilePath file = site.resolve(path).tidied();
                natives.put(file, stateOf(file, line.substring(size + 1).strip()));
            }
        }
    }

    private Distribution.State stateOf(FilePath file, String recordedSize) {
        return files.size(file)
                .map(size -> recordedSize.isEmpty() || recordedSize.equals(size.toString())
                        ? Distribution.State.INTACT
                        : Distribution.State.ALTERED)
                .orElse(Distribution.State.GONE);
    }

    /** PEP 610 records where a package came from, unless that was an index. */
    private Optional<Distribution.Project> project() {
        Optional<byte[]> json = files.bytes(info.path().resolve("direct_url.json"));
        try {
            if (json.isPresent()
                    && Json.parse(json.get()) instanceof Map<?, ?> origin
                    && origin.get("dir_info") instanceof Map<?, ?> folder
                    && origin.get("url") instanceof String url) {
                String path =
                        requireNonNullElse(URI.create(url.replace(" ", "%20")).getPath(), "");
                return Optional.of(new Distribution.Project(
                        FilePath.parse(path.replaceFirst("^/(?=\\w:)", "")),
                        Boolean.TRUE.equals(folder.get("editable"))));
            }
        } catch (IOException | IllegalArgumentException e) {
            damage.add("its direct_url.json cannot be read");
        }
        return Optional.empty();
    }

    /** Not every tool records an editable install. */
    private Optional<Distribution.Project> projectOnPath() {
        return topNames.stream()
                .filter(name -> name.endsWith(".pth"))
                .flatMap(name -> PathEntries.addedBy(files, site.resolve(name)).stream())
                .filter(folder -> !folder.startsWith(site) && !Environments.isNamedForPackages(folder.name()))
                .findFirst()
                .map(folder -> new Distribution.Project(folder.name().equals("src") ? folder.parent() : folder, true));
    }

    private List<FilePath> folders(Optional<Distribution.Project> project) {
        List<String> declared = text("top_level.txt").stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(name -> name.matches("\\w+"))
                .toList();
        List<String> modules = declared.isEmpty() ? List.of(info.key().replace('-', '_')) : declared;
        Set<FilePath> folders = new LinkedHashSet<>();
        Stream.concat(topNames.stream(), modules.stream())
                .filter(name -> !name.isEmpty() && !name.contains(".") && !name.equals("__pycache__"))
                .map(site::resolve)
                .filter(files::isFolder)
                .forEach(folders::add);
        if (project.filter(Distribution.Project::isEditable).isPresent()) {
            folders.addAll(editableFolders(modules));
        }
        return List.copyOf(folders);
    }

    /** An editable install puts a folder of the project on the path, or maps its modules in a finder. */
    private List<FilePath> editableFolders(List<String> modules) {
        List<FilePath> folders = new ArrayList<>();
        for (String name : topNames) {
            if (name.endsWith(".pth")) {
                PathEntries.addedBy(files, site.resolve(name))
                        .forEach(folder -> folders.addAll(PathEntries.modulesIn(files, folder, modules)));
            } else if (name.contains("editable") && name.endsWith(".py")) {
                FINDER_PATH
                        .matcher(files.text(site.resolve(name)).orElse(""))
                        .results()
                        .map(path -> FilePath.parse(path.group(1)))
                        .forEach(module ->
                                folders.addAll(PathEntries.modulesIn(files, module.parent(), List.of(module.name()))));
            }
        }
        return folders;
    }
}
