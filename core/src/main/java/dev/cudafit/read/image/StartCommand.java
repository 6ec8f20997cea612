package dev.cudafit.read.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.cudafit.base.FilePath;
import dev.cudafit.base.FileTree;
import dev.cudafit.base.ShellScript;
import dev.cudafit.base.ShellScript.Word;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.container.ImageConfig;
import dev.cudafit.read.python.Environments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows an image's entry point through its shell scripts and wrappers, to the programs that it starts and the variables that they get. */
public final class StartCommand {
    private static final int DEEPEST = 8;
    private static final int MOST_COMMANDS = 20_000;
    private static final Pattern SHELL = Pattern.compile("(ba|da|a|z|k)?sh");
    private static final Pattern PYTHON = Pattern.compile("python[\\d.]*");
    private static final Pattern WRAPPER = Pattern.compile(
            "env|tini(-static)?|dumb-init|catatonit|gosu|su-exec|setpriv|nohup|nice|stdbuf|timeout|numactl|taskset|mpirun|mpiexec|xvfb-run");
    private static final Pattern LOADER = Pattern.compile("ld(-linux[\\w-]*|-musl-\\w+|-[\\d.]+)?\\.so[\\d.]*");
    /** Those of glibc's ld.so that take a value. */
    private static final Set<String> LOADER_OPTIONS = Set.of(
            "--library-path",
            "--preload",
            "--audit",
            "--argv0",
            "--inhibit-rpath",
            "--glibc-hwcaps-mask",
            "--glibc-hwcaps-prepend");

    private static final Set<String> OF_LOADER = Set.of("LD_LIBRARY_PATH", "LD_PRELOAD");

    private static final Pattern SYSTEM_TOOL = Pattern.compile("(/usr)?/s?bin/(?!python|java).*");
    private static final Pattern DRIVER_FOLDER = Pattern.compile("/(compat|stubs)\\b");
    private static final List<String> PROFILES = List.of(
            "etc/profile", "etc/profile.d/*.sh", "root/.profile", "root/.bash*", "home/*/.profile", "home/*/.bash*");

    private final FileTree files;
    private final List<String> command;
    private final Set<FilePath> started = new LinkedHashSet<>();
    private final List<FilePath> classPath = new ArrayList<>();
    private final List<String> absent = new ArrayList<>();
    private Optional<FilePath> python = Optional.empty();
    private Optional<String> changesLoader = Optional.empty();
    private Optional<String> changesDriver = Optional.empty();
    private ShellVariables variables;
    private Map<String, String> ofProgram;
    private FilePath folder;
    private boolean hasApplication;
    private boolean hasOwnLoader;
    private int commands;

    /**
     * Where a command stands.
     *
     * @param script the file, or the words "the image's command"
     * @param isMain the container is there to run it
     */
    private record Context(String script, int depth, boolean isConditional, boolean isMain) {
        Context main() {
            return new Context(script, depth + 1, isConditional, true);
        }
    }

    private StartCommand(FileTree files, ImageConfig config) {
        this.files = files;
        this.command = config.command();
        this.folder = config.workingFolder();
        this.ofProgram = new TreeMap<>(config.environment());
        ofProgram.putIfAbsent("PATH", ImageConfig.DEFAULT_PATH);
        ofProgram.putIfAbsent("HOME", "/root");
        this.variables = new ShellVariables(ofProgram);
    }

    public static StartCommand of(ImageConfig config, FileTree files) {
        StartCommand start = new StartCommand(files, config);
        start.run(config.command().stream().map(Word::of).toList(), new Context("the image's command", 0, false, true));
        return start;
    }

    /** That of the program that the container is there to run, which is taken to be the last; the system's tools give way to any other. */
    public Map<String, String> environment() {
        return Collections.unmodifiableMap(ofProgram);
    }

    /** The real paths of the programs, and of the scripts that are not a shell's. */
    public Set<FilePath> started() {
        return Collections.unmodifiableSet(started);
    }

    /** The real paths of the jars and folders that java is given. */
    public List<FilePath> classPath() {
        return List.copyOf(classPath);
    }

    /** The virtual environment or conda prefix whose Python is started. */
    public Optional<FilePath> python() {
        return python;
    }

    /** The programs that it is to start, and that the image lacks. */
    public List<String> absent() {
        return List.copyOf(absent);
    }

    /** A script that changes where libraries are found, in a way that was not followed. */
    public Optional<String> changesLoader() {
        return changesLoader;
    }

    /** A script that may put a compat or stub libcuda on the library path, on a condition that was not followed. */
    public Optional<String> changesDriver() {
        return changesDriver;
    }

    /** Whether it runs ld.so itself, with the program as an argument. */
    public boolean hasOwnLoader() {
        return hasOwnLoader;
    }

    private void run(List<Word> all, Context context) {
        if (context.depth() > DEEPEST || ++commands > MOST_COMMANDS) {
            return;
        }
        List<Word> words = all.stream().dropWhile(Word::isAssignment).toList();
        List<Word> assignments = all.subList(0, all.size() - words.size());
        if (words.isEmpty()) {
            assignments.forEach(word -> assign(word, context));
        } else if (assignments.isEmpty()) {
            dispatch(words, context);
        } else {
            // They hold for this command alone.
            ShellVariables before = variables.copy();
            assignments.forEach(word -> export(word, context));
            dispatch(words, context);
            variables = before;
        }
    }

    private void dispatch(List<Word> words, Context context) {
        if (context.isMain() || !hasApplication) {
            ofProgram = variables.exported();
        }
        if (!words.get(0).isKnown()) {
            return;
        }
        List<Word> rest = words.subList(1, words.size());
        switch (words.get(0).text()) {
            case "export", "declare", "typeset" -> rest.forEach(word -> export(word, context));
            case "set" -> {
                if (rest.stream().anyMatch(word -> word.text().matches("-[a-z]*a[a-z]*|allexport"))) {
                    variables.exportAll();
                }
            }
            case "unset" ->
                rest.stream().filter(any -> !context.isConditional()).forEach(word -> variables.unset(word.text()));
            case "cd" ->
                folder = rest.stream()
                        .filter(Word::isKnown)
                        .findFirst()
                        .map(word -> folder.resolve(word.text()))
                        .orElse(folder);
            case "exec" ->
                run(rest.stream().dropWhile(word -> word.text().startsWith("-")).toList(), context.main());
            case "source", "." -> rest.stream().findFirst().ifPresent(word -> source(word, context));
            case "ldconfig", "/sbin/ldconfig" -> changesLoader = Optional.of(context.script());
            default ->
                find(words.get(0).text())
                        .ifPresentOrElse(
                                path -> start(path, rest, context),
                                () -> noteAbsent(words.get(0).text(), context));
        }
    }

    private void noteAbsent(String name, Context context) {
        // A script may start a debugger or a shell on request, which need not be there.
        boolean isAskedFor = !context.isConditional() || command.contains(name);
        // The host mounts nvidia-smi and its like.
        if (context.isMain() && isAskedFor && !NativeFile.lastName(name).startsWith("nvidia-")) {
            absent.add(name);
        }
    }

    private void export(Word word, Context context) {
        if (word.isAssignment()) {
            assign(word, context);
        }
        variables.export(word.isAssignment() ? word.name() : word.text());
    }

    private void assign(Word word, Context context) {
        if (OF_LOADER.contains(word.name()) && (context.isConditional() || !word.isKnown())) {
            changesLoader = Optional.of(context.script());
            long before = DRIVER_FOLDER
                    .matcher(variables.valueOf(word.name()).orElse(""))
                    .results()
                    .count();
            if (DRIVER_FOLDER.matcher(word.text()).results().count() > before) {
                changesDriver = changesLoader;
            }
            return;
        }
        // A branch that steers CUDA, as to hide the GPUs, serves an option that the image does not set by itself.
        if (!(context.isConditional()
                && word.name().startsWith("CUDA_")
                && !word.name().matches("CUDA_(HOME|PATH)"))) {
            variables.set(word.name(), word.value());
        }
    }

    private void source(Word word, Context context) {
        FilePath file = folder.resolve(word.text());
        if (word.isKnown() && file.name().equals("activate")) {
            notePython(file);
            variables.set("PATH", Optional.of(file.parent() + ":" + variables.lastKnown("PATH")));
        } else if (word.isKnown()) {
            files.text(file).ifPresent(text -> interpret(text, file.toString(), List.of(), context));
        }
    }

    private Optional<FilePath> find(String name) {
        Stream<FilePath> candidates = name.contains("/")
                ? Stream.of(folder.resolve(name))
                : Stream.of(variables.lastKnown("PATH").split(":", -1))
                        .map(entry -> folder.resolve(entry).resolve(name));
        return candidates.filter(path -> files.size(path).isPresent()).findFirst();
    }

    private void start(FilePath path, List<Word> arguments, Context context) {
        FilePath real = files.real(path).orElseThrow();
        Optional<List<Word>> interpreter = interpreterOf(real);
        if (interpreter.isPresent()) {
            Word last = interpreter.get().get(interpreter.get().size() - 1);
            if (last.text().endsWith("\r")) {
                // The kernel takes the carriage return of a Windows line end for a part of the name.
                noteAbsent(last.text(), context);
                return;
            }
            run(
                    Stream.of(interpreter.get(), List.of(Word.of(path.toString())), arguments)
                            .flatMap(List::stream)
                            .toList(),
                    new Context(context.script(), context.depth() + 1, context.isConditional(), context.isMain()));
            return;
        }
        if (LOADER.matcher(path.name()).matches()) {
            startLoader(path, arguments, context);
            return;
        }
        if (context.isMain() || !context.isConditional()) {
            started.add(real);
        }
        boolean isShell = SHELL.matcher(path.name()).matches();
        if (!isShell && !SYSTEM_TOOL.matcher(path.tidied().toString()).matches()) {
            ofProgram = variables.exported();
            hasApplication = true;
        }
        if (isShell) {
            // Nothing that a child sets comes back to its parent.
            ShellVariables parents = variables;
            FilePath parentsFolder = folder;
            variables = new ShellVariables(parents.exported());
            startShell(arguments, context);
            variables = parents;
            folder = parentsFolder;
        } else if (WRAPPER.matcher(path.name()).matches()) {
            run(
                    arguments.stream()
                            .dropWhile(word ->
                                    !word.isAssignment() && find(word.text()).isEmpty())
                            .toList(),
                    context.main());
        } else if (PYTHON.matcher(path.name()).matches()) {
            notePython(path);
            arguments.stream()
                    .dropWhile(word -> word.text().matches("-[^cm].*"))
                    .limit(1)
                    .flatMap(word -> files.real(folder.resolve(word.text())).stream())
                    .filter(file -> files.size(file).isPresent())
                    .forEach(started::add);
        } else if (path.name().equals("java")) {
            classPath.addAll(new JavaClassPath(files, folder)
                    .of(
                            arguments.stream().map(Word::text).toList(),
                            variables.exported().getOrDefault("CLASSPATH", "")));
        }
    }

    /** A program that is started this way does not need the loader that it names. This one's own default folders are not known. */
    private void startLoader(FilePath loader, List<Word> arguments, Context context) {
        if (!arguments.isEmpty() && arguments.get(0).text().matches("--(list.*|verify|help|version)")) {
            return;
        }
        changesLoader = Optional.of(loader.tidied().toString());
        hasOwnLoader = true;
        ShellVariables before = variables.copy();
        int at = 0;
        while (at < arguments.size() && arguments.get(at).text().startsWith("--")) {
            String option = arguments.get(at++).text();
            if (LOADER_OPTIONS.contains(option) && at < arguments.size()) {
                Word value = arguments.get(at++);
                if (value.isKnown() && (option.equals("--library-path") || option.equals("--preload"))) {
                    String name = option.equals("--preload") ? "LD_PRELOAD" : "LD_LIBRARY_PATH";
                    variables.set(name, Optional.of(value.text()));
                    variables.export(name);
                }
            }
        }
        run(arguments.subList(at, arguments.size()), context.main());
        variables = before;
    }

    private Optional<List<Word>> interpreterOf(FilePath real) {
        try (InputStream in = Files.newInputStream(files.local(real))) {
            return Optional.of(new String(in.readNBytes(256), UTF_8).split("\n", -1)[0])
                    .filter(line -> line.startsWith("#!"))
                    .map(line -> Stream.of(line.substring(2).split("[ \t]", -1))
                            .filter(word -> !word.isEmpty())
                            .map(Word::of)
                            .toList())
                    .filter(words -> !words.isEmpty());
        } catch (IOException e) {
            // The scan reports it.
            return Optional.empty();
        }
    }

    private void notePython(FilePath program) {
        python = files.real(program.parent().parent())
                .filter(new Environments(files)::isPrefix)
                .or(() -> python);
    }

    private void startShell(List<Word> arguments, Context context) {
        List<Word> options = arguments.stream()
                .takeWhile(word -> word.text().startsWith("-") || word.text().equals("pipefail"))
                .toList();
        List<Word> operands = arguments.subList(options.size(), arguments.size());
        if (options.stream().anyMatch(word -> word.text().matches("--login|-[a-z]*[li][a-z]*"))) {
            PROFILES.stream()
                    .flatMap(pattern -> files.glob(FilePath.ROOT, pattern).stream())
                    .filter(profile -> files.text(profile).orElse("").contains("LD_LIBRARY_PATH"))
                    .forEach(profile -> changesLoader = Optional.of(profile.toString()));
        }
        if (operands.isEmpty()) {
            return;
        }
        if (options.stream().anyMatch(word -> word.text().matches("-[a-z]*c[a-z]*"))) {
            interpret(operands.get(0).text(), context.script(), operands.subList(1, operands.size()), context);
        } else {
            FilePath script = folder.resolve(operands.get(0).text());
            files.text(script)
                    .ifPresentOrElse(
                            text -> interpret(text, script.tidied().toString(), operands, context),
                            () -> noteAbsent(script.toString(), context));
        }
    }

    /** {@code arguments} begin with the script's own name. */
    private void interpret(String text, String name, List<Word> arguments, Context context) {
        ShellScript.forEachCommand(
                text,
                variable -> valueOf(variable, arguments),
                command -> run(
                        command.words(),
                        new Context(
                                name,
                                context.depth() + 1,
                                command.isConditional() || (context.isConditional() && !context.isMain()),
                                false)));
    }

    private Optional<String> valueOf(String variable, List<Word> arguments) {
        if (variable.equals("@") || variable.equals("*")) {
            return Optional.of(arguments.stream().skip(1).map(Word::text).collect(joining("\0")));
        }
        if (variable.matches("\\d")) {
            return Optional.of(arguments.stream()
                    .skip(Integer.parseInt(variable))
                    .findFirst()
                    .map(Word::text)
                    .orElse(""));
        }
        return variable.equals("PWD") ? Optional.of(folder.toString()) : variables.valueOf(variable);
    }
}
