package dev.cudafit.examples;

import static java.util.stream.Collectors.joining;

import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Ran;
import dev.cudafit.testing.Real;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Starts child JVMs with the project's modules, and with no CUDA setting but those given. */
final class Children {
    private Children() {}

    /** Maven's own Java is the oldest that is tested; the newest is the one that builds the driver module. */
    static Path java(int feature) throws IOException {
        try (Stream<Path> installed =
                Files.list(Path.of(System.getProperty("java.home")).getParent())) {
            return installed
                    .sorted()
                    .filter(home -> Files.exists(home.resolve("bin/javac"))
                            && Ran.run("grep", "-q", "^JAVA_VERSION=\"" + feature + "[.\"]", home.resolve("release"))
                                            .status()
                                    == 0)
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("JDK " + feature + " must be installed beside Maven's"))
                    .resolve("bin/java");
        }
    }

    static Path agent() {
        return jar("agent", "cudafit-agent-");
    }

    static Path cli() {
        return jar("cli", "cudafit.jar");
    }

    /** This module's class path, less the agent and the command. */
    static String library() {
        return Stream.of(System.getProperty("java.class.path").split(":", -1))
                .filter(entry -> !entry.matches(".*/(agent|cli)/target/.*"))
                .collect(joining(":"));
    }

    static ProcessBuilder builder(Map<String, Object> variables, Object... command) {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(String::valueOf).toList());
        builder.environment().keySet().removeIf(name -> name.matches("CUDA.*|LD_.*|CONDA_PREFIX|VIRTUAL_ENV"));
        builder.environment().put("CUDAFIT_CACHE_DIR", Real.CACHE.toString());
        variables.forEach((name, value) -> builder.environment().put(name, value.toString()));
        return builder;
    }

    static Ran run(Map<String, Object> variables, Object... command) {
        return Ran.run(builder(variables, command));
    }

    private static Path jar(String module, String prefix) {
        File target = Fixtures.CHECKOUT.resolve(module).resolve("target").toFile();
        return target.listFiles((folder, name) -> name.startsWith(prefix) && name.endsWith(".jar"))[0].toPath();
    }
}
