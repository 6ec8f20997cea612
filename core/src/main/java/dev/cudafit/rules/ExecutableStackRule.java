package dev.cudafit.rules;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import dev.cudafit.loader.Load;
import dev.cudafit.loader.Located;
import dev.cudafit.loader.Mapped;
import dev.cudafit.machine.Machine;
import dev.cudafit.model.FilePath;
import dev.cudafit.model.Shell;
import dev.cudafit.result.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** From 2.41, glibc makes the stack executable only when a program starts, and will not open a library that asks later. */
record ExecutableStackRule(Machine machine) {
    private static final String VARIABLE = "GLIBC_TUNABLES";
    private static final String TUNABLE = "glibc.rtld.execstack=";
    private static final String NEVER = "0";
    private static final String ALWAYS = "2";

    /** glibc never drops a symbol version, so every later release defines this one. */
    private static final String FIRST_TO_REFUSE = "GLIBC_2.41";

    private static final Pattern PYTHONS_FILE =
            Pattern.compile("(site|dist)-packages/|\\.whl!|\\.(cpython-[^/]*|abi3)\\.so$");

    Stream<Diagnostic> judge(Stream<Load> loads) {
        Map<FilePath, Diagnostic> findings = new LinkedHashMap<>();
        loads.forEach(load -> refused(load)
                .forEach(file -> findings.merge(
                        file.located().file().realPath(),
                        describe(load, file),
                        (first, second) -> first.verdict() == Verdict.INCOMPATIBLE ? first : second)));
        return findings.values().stream();
    }

    private List<Mapped> refused(Load load) {
        List<Mapped> asking =
                load.closure().stream().filter(ExecutableStackRule::asks).toList();
        if (asking.isEmpty() || !hasNewGlibc(load)) {
            return List.of();
        }
        boolean isExecutable = setting().equals(ALWAYS)
                || (!setting().equals(NEVER) && load.atStart().stream().anyMatch(ExecutableStackRule::asks));
        return isExecutable ? List.of() : asking;
    }

    private static boolean asks(Mapped file) {
        return file.located().file().linkage().wantsExecutableStack();
    }

    /** A program can bring a C library of its own. */
    private static boolean hasNewGlibc(Load load) {
        return load.choiceOf("libc.so.6")
                .flatMap(Located::symbolVersions)
                .filter(symbols -> symbols.definedVersions().contains(FIRST_TO_REFUSE))
                .isPresent();
    }

    private List<String> tunables() {
        return Stream.of(machine.environment().getOrDefault(VARIABLE, "").split(":", -1))
                .filter(not(String::isEmpty))
                .toList();
    }

    private String setting() {
        return tunables().stream()
                .filter(tunable -> tunable.startsWith(TUNABLE))
                .reduce((earlier, later) -> later)
                .map(tunable -> tunable.substring(TUNABLE.length()))
                .orElse("");
    }

    private Diagnostic describe(Load load, Mapped file) {
        // A program that links to the library has it at its start. Python and the JVM open theirs later.
        boolean mayBeLinked = load.hosting() == Load.Hosting.DLOPEN
                && !setting().equals(NEVER)
                && !PYTHONS_FILE
                        .matcher(load.root().located().path().toString())
                        .find();
        String allowed = Stream.concat(
                        tunables().stream().filter(tunable -> !tunable.startsWith(TUNABLE)),
                        Stream.of(TUNABLE + ALWAYS))
                .collect(joining(":"));
        Diagnostic finding = FindingCode.EXECUTABLE_STACK
                .of(
                        mayBeLinked ? Verdict.UNSUPPORTED : Verdict.INCOMPATIBLE,
                        file.name() + " asks for an executable stack, which "
                                + (setting().equals(NEVER)
                                        ? VARIABLE + " forbids"
                                        : "glibc 2.41 and newer refuse to a library that is opened at run time"))
                .found(file.located().describe())
                .fix("export " + VARIABLE + "=" + Shell.quote(allowed))
                .fix("use a newer build of it, or link it with -Wl,-z,noexecstack");
        return mayBeLinked ? finding.note("it does load in a program that links to it") : finding;
    }
}
