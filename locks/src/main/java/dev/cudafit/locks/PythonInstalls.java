package dev.cudafit.locks;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.Shell;
import dev.cudafit.base.ShellScript.Word;
import dev.cudafit.base.json.JsonValue;
import dev.cudafit.catalog.DockerfileWords;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.lock.LockedPackage;
import dev.cudafit.model.python.Marker;
import dev.cudafit.model.python.PackageRequirement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The commands of pip, uv, conda, Poetry and pixi.
 *
 * @param isConditional the command stands in a branch that a build may not take
 */
record PythonInstalls(RunLine line, boolean isConditional) {
    private static final Pattern TAKES_VALUE = Pattern.compile(
            "-[rceiftwpCn]|--(requirements?|constraints?|editable|(extra-)?index(-url)?|default-index|find-links|target|prefix|root|python(-version|-platform)?|platform|"
                    + "cache-dir|wheel-dir|(default-)?timeout|retries|trusted-host|proxy|cert|(no|only)-binary|progress-bar|root-user-action|upgrade-strategy|config-settings|global-option|build-option|"
                    + "index-strategy|link-mode|prerelease|resolution|exclude-newer|overrides?|torch-backend|use-(feature|deprecated)|log|src|extras?|optional|bounds|package|group|name|channel|file|solver)");
    private static final Pattern NAME_AND_EXTRAS = Pattern.compile("([\\w./-]++)(?!:|\\+)(?:\\[([^]]+)])?");
    private static final Pattern CONDA_PYTHON = Pattern.compile("python ?==?(3\\.\\d{1,2})");
    private static final Pattern ENVIRONMENT_NAME = Pattern.compile("(?m)^name: *[\"']?([\\w.-]+)");
    private static final Map<String, String> OPTION_OF_VARIABLE = new TreeMap<>(Map.of(
            "PIP_INDEX_URL",
            "--index-url",
            "PIP_EXTRA_INDEX_URL",
            "--extra-index-url",
            "PIP_FIND_LINKS",
            "--find-links",
            "UV_INDEX_URL",
            "--index-url",
            "UV_DEFAULT_INDEX",
            "--index-url",
            "UV_EXTRA_INDEX_URL",
            "--extra-index-url",
            "UV_INDEX",
            "--extra-index-url",
            "UV_TORCH_BACKEND",
            "--torch-backend"));

    /** An operand, with an empty name; or an option, with its value if it takes one. */
    private record Argument(String name, String value) {}

    /** False if the command is none of theirs. */
    boolean take(List<Word> command) {
        String program = NativeFile.lastName(command.get(0).text());
        List<Word> words = command.subList(1, command.size());
        List<String> texts = words.stream().map(Word::text).toList();
        if (program.matches("python[\\d.]*")
                && texts.size() > 1
                && texts.get(0).equals("-m")
                && texts.get(1).matches("pip|uv|poetry|venv|virtualenv")) {
            return take(command.get(0).text() + " -m " + texts.get(1), texts.get(1), words.subList(2, words.size()));
        }
        if (program.matches("python[\\d.]*") && texts.contains("setup.py")) {
            project(".", line.stage.packages.at(prefixOf(command.get(0).text())));
            return true;
        }
        return take(
                command.get(0).text(),
                program.replaceFirst("^pip[\\d.]*$", "pip").replaceFirst("^(micro)?mamba$", "conda"),
                words);
    }

    private boolean take(String typed, String tool, List<Word> words) {
        if (!tool.matches("pip|uv|conda|poetry|pixi|venv|virtualenv")) {
            return false;
        }
        List<Argument> all = argumentsOf(words, tool);
        List<String> operands = all.stream()
                .filter(one -> one.name().isEmpty())
                .map(Argument::value)
                .toList();
        int verbs = operands.size() > 1 && operands.get(0).matches("pip|env") ? 2 : Math.min(1, operands.size());
        String action = tool + " " + String.join(" ", operands.subList(0, verbs));
        List<Argument> rest = new ArrayList<>(all);
        operands.subList(0, verbs).forEach(verb -> rest.remove(new Argument("", verb)));
        if (action.matches(".* (install|sync|add|create|update|wheel)")
                && !words.stream().allMatch(Word::isKnown)) {
            line.unclear(action, "an argument comes from another command");
            return true;
        }
        switch (action) {
            case "pip install", "pip wheel", "uv pip install", "uv pip sync" ->
                pip(rest, installerOf(typed, tool, all));
            case "uv add" -> {
                PythonEnvironment environment = installerOf(typed, tool, all);
                syncProject(all, environment);
                pip(withExtras(rest), environment);
            }
            case "pixi add" -> pixiAdd(rest);
            case "pip uninstall", "uv pip uninstall", "conda remove", "conda uninstall" ->
                line.stage
                        .packages
                        .at(prefixOf(typed, tool, all))
                        .uninstall(operands.stream()
                                .map(PackageRequirement::normalised)
                                .collect(toSet()));
            case "conda install", "conda create", "conda env create", "conda env update" -> conda(rest, action);
            case "uv sync", "poetry install", "poetry sync", "pixi install" -> locked(tool);
            case "conda env remove" -> condaPrefixIn(all).ifPresent(line.stage.packages::delete);
            case "conda activate" -> line.activate(operands.size() > 1 ? operands.get(1) : "base");
            case "conda deactivate" -> line.activate("base");
            case "conda run" -> {
                List<Word> own = words.stream()
                        .takeWhile(word -> !word.text().matches("pip3?|python[\\d.]*|uv|bash|sh"))
                        .toList();
                line.runIn(
                        condaPrefixIn(argumentsOf(own, tool)).map(FilePath::toString),
                        words.stream().skip(own.size()).map(Word::text).toList());
            }
            case "uv run", "uv tool", "poetry add", "poetry run", "pixi run" -> {
                if (!line.isStart || !action.endsWith("run") || has(all, "--with.*")) {
                    line.unclear(action, "cudafit does not follow this command");
                } else if (tool.equals("uv")) {
                    syncProject(all, line.stage.packages.own());
                }
            }
            case "pip config" -> {
                if (operands.size() == 4 && operands.get(2).matches("global\\.(extra-)?index-url")) {
                    line.stage.arguments.put(
                            operands.get(2).contains("extra") ? "PIP_EXTRA_INDEX_URL" : "PIP_INDEX_URL",
                            Optional.of(operands.get(3)));
                }
            }
            default -> {
                if (tool.matches("venv|virtualenv") || action.equals("uv venv")) {
                    create(
                            line.pathOf(
                                    operands.size() > (tool.equals("uv") ? 1 : 0)
                                            ? operands.get(operands.size() - 1)
                                            : ".venv"),
                            all);
                }
            }
        }
        return true;
    }

    /** "uv add jax --extra cuda12" is "uv add jax[cuda12]". */
    private static List<Argument> withExtras(List<Argument> arguments) {
        List<String> extras = valuesOf(arguments, "--extra")
                .flatMap(names -> Stream.of(names.split(",", -1)))
                .toList();
        return arguments.stream()
                .map(one -> !one.name().isEmpty() || extras.isEmpty()
                        ? one
                        : new Argument("", withExtras(one.value(), extras)))
                .toList();
    }

    private static String withExtras(String requirement, List<String> extras) {
        Matcher name = NAME_AND_EXTRAS.matcher(requirement);
        if (!name.lookingAt()) {
            return requirement;
        }
        String all =
                Stream.concat(Stream.ofNullable(name.group(2)), extras.stream()).collect(joining(","));
        return name.group(1) + "[" + all + "]" + requirement.substring(name.end());
    }

    /** A manifest that was copied has packages and indexes of its own. One that "pixi init" made has none. */
    private void pixiAdd(List<Argument> arguments) {
        boolean isPlain =
                arguments.stream().allMatch(one -> one.name().matches("|--pypi|-[qv]+|--quiet|--no-progress"));
        StageFiles files = line.stage.files;
        boolean hasManifest = files.isWritten(line.pathOf("pixi.toml"))
                || files.textAt(line.pathOf("pixi.toml")).isPresent()
                || files.textAt(line.pathOf("pyproject.toml")).orElse("").contains("tool.pixi");
        if (!isPlain || hasManifest) {
            line.unclear("pixi add", "cudafit does not follow its options, or read its manifest");
            return;
        }
        FilePath prefix = line.pathOf(".pixi/envs/default");
        boolean isNew = !line.stage.packages.has(prefix);
        PythonEnvironment environment = line.stage.packages.create(prefix);
        if (isNew) {
            environment.usePython(Optional.empty());
            environment.usePixi();
        }
        if (has(arguments, "--pypi")) {
            RequirementsFile requirements = new RequirementsFile();
            arguments.forEach(argument -> takeInto(requirements, argument, environment));
            take(requirements, List.of(), environment);
            return;
        }
        for (String text : valuesOf(arguments, "").toList()) {
            Matcher python = CONDA_PYTHON.matcher(text);
            if (python.lookingAt()) {
                environment.usePython(Optional.of(python.group(1)));
            } else if (EnvironmentFile.tryPackageOf(text, List.of(), line.at)
                    .map(one -> PythonEnvironment.mayUseCuda(one.name())
                            || one.name().matches(".*(cuda|gpu).*"))
                    .orElse(true)) {
                line.unclear("pixi add", "its system requirements decide whether a conda package has CUDA");
            }
        }
    }

    /** uv run and uv add first install what the project lacks. */
    private void syncProject(List<Argument> arguments, PythonEnvironment environment) {
        if (!has(arguments, "--no-sync|--no-project")
                && line.stage.packages.cudaPackages().isEmpty()
                && line.stage.files.at(line.pathOf("pyproject.toml")).isPresent()) {
            project(".", environment);
        }
    }

    private void create(FilePath prefix, List<Argument> arguments) {
        if (has(arguments, "--system-site-packages")) {
            line.stage.packages.share(prefix);
        }
        PythonEnvironment created = line.stage.packages.create(prefix);
        valuesOf(arguments, "-p|--python")
                .forEach(release ->
                        created.usePython(Optional.of(release).filter(text -> text.matches("3\\.\\d{1,2}"))));
    }

    /** That of the Python which a command such as "pip" or "/opt/env/bin/python -m pip" runs in. */
    private FilePath prefixOf(String typed) {
        String program = typed.replaceFirst(" -m \\w+$", "");
        return program.matches("(.*/)?bin/[^/]+")
                ? line.pathOf(program).parent().parent()
                : line.stage.packages.firstIn(line.textOf("PATH"));
    }

    private FilePath prefixOf(String typed, String tool, List<Argument> arguments) {
        if (tool.equals("conda")) {
            return condaPrefixIn(arguments).orElse(FilePath.parse(line.textOf("CONDA_PREFIX")));
        }
        Optional<FilePath> chosen = valuesOf(arguments, "-p|--python")
                .filter(python -> python.contains("/") || line.stage.packages.has(line.pathOf(python)))
                .map(python -> python.matches("(.*/)?bin/[^/]+") ? prefixOf(python) : line.pathOf(python))
                .findFirst();
        if (chosen.isPresent() || tool.equals("pip")) {
            return chosen.orElseGet(() -> prefixOf(typed));
        }
        if (has(arguments, "--system") || line.textOf("UV_SYSTEM_PYTHON").matches("1|true")) {
            return FilePath.ROOT;
        }
        if (!line.textOf("VIRTUAL_ENV").isEmpty()) {
            return line.pathOf(line.textOf("VIRTUAL_ENV"));
        }
        return line.stage.packages.has(line.pathOf(".venv")) ? line.pathOf(".venv") : prefixOf("python");
    }

    private Optional<FilePath> condaPrefixIn(List<Argument> arguments) {
        return Stream.concat(
                        valuesOf(arguments, "-n|--name").map(StagePackages::named),
                        valuesOf(arguments, "-p|--prefix").map(line::pathOf))
                .findFirst();
    }

    /** Returns the environment that a command installs into, which learns how a fix can do the same. */
    private PythonEnvironment installerOf(String typed, String tool, List<Argument> arguments) {
        StagePackages packages = line.stage.packages;
        String command = tool.equals("uv")
                ? "uv pip install" + (has(arguments, "--system") ? " --system" : "")
                : typed + " install" + (has(arguments, "--break-system-packages") ? " --break-system-packages" : "");
        Optional<Argument> folder = arguments.stream()
                .filter(one -> one.name().matches("-t|--target|--prefix|--root"))
                .findFirst();
        FilePath prefix = folder.map(one -> line.pathOf(one.value())).orElseGet(() -> prefixOf(typed, tool, arguments));
        PythonEnvironment environment = packages.at(prefix);
        if (folder.isPresent()) {
            environment.useInstaller(command + " " + folder.get().name() + " " + Shell.quote(prefix.toString()));
            environment.placeIn(prefix);
            environment.seal();
        } else if (packages.isOwn(prefix)) {
            environment.useInstaller(command);
        } else if (tool.equals("uv")) {
            environment.useInstaller("uv pip install --python " + Shell.quote(prefix + "/bin/python"));
        }
        return environment;
    }

    private static List<Argument> argumentsOf(List<Word> words, String tool) {
        List<Argument> all = new ArrayList<>();
        for (Iterator<Word> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next().text();
            String[] option = word.startsWith("--")
                    ? word.split("=", 2)
                    : word.matches("-[rceif].{2,}")
                            ? new String[] {word.substring(0, 2), word.substring(2)}
                            : new String[] {word};
            if (!word.startsWith("-")) {
                all.add(new Argument("", word));
            } else if (option.length == 2) {
                all.add(new Argument(option[0], option[1]));
            } else {
                boolean takesValue =
                        TAKES_VALUE.matcher(word).matches() || (tool.equals("pip") && word.matches("-[qU]+r"));
                all.add(new Argument(
                        word.replaceFirst("^-[qU]+r$", "-r"),
                        takesValue && rest.hasNext() ? rest.next().text() : ""));
            }
        }
        return all;
    }

    private static boolean has(List<Argument> arguments, String names) {
        return valuesOf(arguments, names).findAny().isPresent();
    }

    private static Stream<String> valuesOf(List<Argument> arguments, String names) {
        return arguments.stream().filter(one -> one.name().matches(names)).map(Argument::value);
    }

    private void pip(List<Argument> given, PythonEnvironment environment) {
        List<Argument> arguments = new ArrayList<>();
        OPTION_OF_VARIABLE.forEach(
                (variable, option) -> Stream.of(line.textOf(variable).split("\\s+", -1))
                        .filter(not(String::isEmpty))
                        .forEach(value -> arguments.add(new Argument(option, value))));
        arguments.addAll(given);
        RequirementsFile requirements = new RequirementsFile();
        arguments.forEach(argument -> takeInto(requirements, argument, environment));
        take(requirements, arguments, environment);
    }

    private void take(RequirementsFile requirements, List<Argument> arguments, PythonEnvironment environment) {
        List<ListedLock.Entry> entries = requirements.entries();
        for (ListedLock.Entry entry : entries) {
            LockedPackage one = entry.locked();
            boolean isFromWheel =
                    one.pinned().filter(version -> !version.local().isEmpty()).isPresent()
                            || has(arguments, "-f|--find-links|--only-binary")
                            || !line.textOf("FLASH_ATTENTION_SKIP_CUDA_BUILD").isEmpty();
            if (DockerfileWords.NEEDS_NVCC.has(one.name()) && !isFromWheel) {
                line.stage.needsCompiler(line.at, one.name());
            } else if (DockerfileWords.BUILDS_CUDA_ON_REQUEST.has(one.name())) {
                if (new Compilations(line).variablesAskForCuda()) {
                    new Compilations(line).ofPackage(one.name());
                } else if (one.origins().stream().anyMatch(index -> index.matches(".*/cu\\d+/?"))) {
                    line.unclear(one.name(), "it comes from an index of CUDA builds, which are not in the catalog");
                }
            }
        }
        PythonEnvironment.Manner manner =
                has(arguments, "-U|--upgrade|--force-reinstall|--reinstall|--ignore-installed|-I")
                        ? PythonEnvironment.Manner.REPLACING
                        : PythonEnvironment.Manner.KEEPING;
        boolean keepsOthers = has(arguments, "--no-deps|--no-dependencies") || requirements.hasConstraints();
        install(
                keepsOthers
                        ? entries
                        : Stream.concat(entries.stream(), environment.displacedBy(entries, manner).stream())
                                .toList(),
                manner,
                environment);
    }

    private void install(
            List<ListedLock.Entry> entries, PythonEnvironment.Manner manner, PythonEnvironment environment) {
        if (!isConditional) {
            environment.install(entries, manner, line.at);
        } else if (entries.stream().map(entry -> entry.locked().name()).anyMatch(PythonEnvironment::mayUseCuda)) {
            line.unclear("a conditional install", "cudafit does not know which branch the build takes");
        }
    }

    private void takeInto(RequirementsFile requirements, Argument argument, PythonEnvironment environment) {
        String value = argument.value();
        Consumer<String> take = text -> requirements.take(text, line.at, Path.of(""), false);
        Includes includes = new Includes(line, requirements, environment, new HashSet<>());
        switch (argument.name()) {
            case "-r", "--requirement", "--requirements", "-c", "--constraint", "--constraints" ->
                includes.take(line.folder, value, argument.name().contains("-c"));
            case "-i", "--index-url", "--default-index" -> take.accept("--index-url " + value);
            case "--extra-index-url", "--index", "-f", "--find-links" ->
                take.accept("--extra-index-url " + value.replaceFirst("^[\\w-]+=", ""));
            case "--torch-backend" -> take.accept("--extra-index-url /whl/" + value.replace("auto", "cpu"));
            case "-w", "--wheel-dir" -> environment.placeIn(line.pathOf(value));
            case "", "-e", "--editable" -> {
                if (value.matches(".*\\.(txt|in)")) {
                    includes.take(line.folder, value, false);
                } else if (Urls.wheelAt(value).isPresent()
                        || (PackageRequirement.tryParse(value).isPresent() && !value.endsWith(".whl"))) {
                    take.accept(value);
                } else if (value.contains("://")) {
                    line.unclear(Urls.fileOf(value), "it is installed from its sources, which cudafit does not fetch");
                } else if (!value.contains("*") || line.stage.packages.isEmpty()) {
                    project(value, environment);
                }
            }
            default -> {}
        }
    }

    /** Reads the requirements files of one argument, as they are in the image. */
    private record Includes(
            RunLine line, RequirementsFile requirements, PythonEnvironment environment, Set<FilePath> seen) {
        void take(FilePath folder, String name, boolean areConstraints) {
            FilePath path = folder.resolve(name).tidied();
            if (!seen.add(path)) {
                return;
            }
            Optional<TextFile> file = line.stage.files.read(path);
            if (file.isPresent()) {
                requirements.include(
                        file.get(), areConstraints, (other, constrains, at) -> take(path.parent(), other, constrains));
            } else {
                line.unclear(Urls.fileOf(name), line.stage.files.absenceOf(path));
                // It may pin what a later line leaves open.
                environment.haveUnknownOthers();
            }
        }
    }

    /** A folder of sources: its dependencies count if pyproject.toml lists them, and a CUDA extension is built. */
    private void project(String typed, PythonEnvironment environment) {
        String name = typed.replaceFirst("\\[.*", "");
        List<String> extras = PackageRequirement.tryParse("project" + typed.substring(name.length()))
                .map(PackageRequirement::extras)
                .orElse(List.of());
        FilePath folder = line.folder.resolve(name);
        String setup = line.stage.files.textAt(folder.resolve("setup.py")).orElse("");
        Optional<List<String>> listed = line.stage
                .files
                .read(folder.resolve("pyproject.toml"))
                .flatMap(file -> dependenciesOf(TomlFile.of(file).top().get("project"), extras));
        boolean isOptional = setup.matches("(?s).*(is_available|CUDA_HOME|environ|getenv).*")
                && !new Compilations(line).variablesAskForCuda();
        if (setup.contains("CUDAExtension(") && (!isOptional || line.stage.compiler == Stage.Compiler.PRESENT)) {
            new Compilations(line).ofPackage("setup.py");
        } else if (listed.isEmpty()) {
            line.unclear(
                    name.equals(".") ? "the project in " + line.folder : name,
                    "cudafit does not know what it depends on, or builds");
        }
        RequirementsFile requirements = new RequirementsFile();
        listed.ifPresent(all -> all.forEach(text -> requirements.take(text, line.at, Path.of(""), false)));
        install(requirements.entries(), PythonEnvironment.Manner.KEEPING, environment);
    }

    /** Empty if pyproject.toml does not list them all. An extra may bring others, by naming its own project. */
    private static Optional<List<String>> dependenciesOf(JsonValue project, List<String> extras) {
        if (!project.get("dependencies").isList()) {
            return Optional.empty();
        }
        Map<String, JsonValue> optional = new HashMap<>();
        JsonValue byExtra = project.get("optional-dependencies");
        byExtra.keys().forEach(extra -> optional.put(PackageRequirement.normalised(extra), byExtra.get(extra)));
        String own = PackageRequirement.normalised(project.get("name").text());
        List<String> all = new ArrayList<>(project.get("dependencies").texts());
        List<String> wanted = new ArrayList<>(extras);
        for (int i = 0; i < wanted.size(); i++) {
            JsonValue listed = optional.get(wanted.get(i));
            if (listed == null) {
                return Optional.empty();
            }
            for (String text : listed.texts()) {
                PackageRequirement.tryParse(text)
                        .filter(one -> one.name().equals(own))
                        .ifPresentOrElse(
                                one -> one.extras().stream()
                                        .filter(not(wanted::contains))
                                        .forEach(wanted::add),
                                () -> all.add(text));
            }
        }
        return Optional.of(all);
    }

    private void conda(List<Argument> arguments, String action) {
        Optional<FilePath> prefix = condaPrefixIn(arguments);
        List<String> channels = valuesOf(arguments, "-c|--channel").toList();
        List<ListedLock.Entry> entries = new ArrayList<>();
        valuesOf(arguments, "")
                .forEach(text -> EnvironmentFile.tryPackageOf(text, channels, line.at)
                        .ifPresentOrElse(
                                one -> entries.add(new ListedLock.Entry(one, Marker.ALWAYS, Set.of())),
                                () -> line.unclear(Urls.fileOf(text), "it is no package that cudafit can read")));
        for (String name : valuesOf(arguments, "-f|--file").toList()) {
            FilePath path = line.pathOf(name);
            if (prefix.isEmpty() && !action.equals("conda install")) {
                prefix = line.stage.files.textAt(path).stream()
                        .flatMap(text -> ENVIRONMENT_NAME.matcher(text).results())
                        .map(found -> StagePackages.named(found.group(1)))
                        .findFirst();
            }
            Optional.of(path)
                    .filter(any -> name.matches("(?i).*\\.ya?ml"))
                    .flatMap(any -> name.contains("lock")
                            ? line.stage.files.at(path).flatMap(new LockFormats()::read)
                            : line.stage.files.read(path).flatMap(file -> EnvironmentFile.read(file, true)))
                    .ifPresentOrElse(
                            lock -> entries.addAll(lock instanceof ListedLock listed ? listed.entries() : List.of()),
                            () -> line.unclear(
                                    Urls.fileOf(name),
                                    line.stage.files.isWritten(path)
                                            ? line.stage.files.absenceOf(path)
                                            : "it is no environment file that the Dockerfile copies"));
        }
        FilePath place = prefix.orElse(FilePath.parse(line.textOf("CONDA_PREFIX")));
        PythonEnvironment environment =
                action.endsWith("create") ? line.stage.packages.create(place) : line.stage.packages.at(place);
        if (entries.stream()
                .anyMatch(
                        entry -> entry.locked().name().matches("cuda|cuda-(nvcc|toolkit|compiler)|cudatoolkit-dev"))) {
            line.stage.compiler = Stage.Compiler.PRESENT;
        }
        // conda has a Python of its own.
        environment.usePython(Optional.empty());
        install(entries, PythonEnvironment.Manner.KEEPING, environment);
    }

    private void locked(String tool) {
        PythonEnvironment environment = line.stage.packages.at(prefixOf("python"));
        environment.placeIn(line.folder.resolve(
                line.textOf("UV_PROJECT_ENVIRONMENT").isEmpty() ? ".venv" : line.textOf("UV_PROJECT_ENVIRONMENT")));
        line.stage
                .files
                .at(line.folder.resolve(tool + ".lock"))
                .flatMap(new LockFormats()::read)
                .ifPresentOrElse(
                        environment::install,
                        () -> line.unclear(tool + ".lock", line.stage.files.absenceOf(line.pathOf(tool + ".lock"))));
    }
}
