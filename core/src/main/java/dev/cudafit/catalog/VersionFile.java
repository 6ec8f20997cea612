package dev.cudafit.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cudafit.base.BindingsVersion;
import dev.cudafit.base.Coordinates;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file inside a jar that states the version of some bindings. The pattern's first group is the version. */
public record VersionFile(Coordinates bindings, String name, Pattern pattern) {
    private static final String POM = "/pom.properties";
    private static final Pattern POM_PATH = Pattern.compile("META-INF/maven/([^/]+)/([^/]+)" + POM + "$");
    private static final Pattern POM_VERSION = Pattern.compile("(?m)^version\\h*=\\h*(\\S+)");

    /** The most exact comes first. */
    public static List<VersionFile> of(Coordinates bindings) {
        return Stream.concat(Stream.of(pomOf(bindings)), KnownBindings.at(bindings).map(KnownBindings::inCode).stream())
                .toList();
    }

    /** Recognises a path. Any artifact's pom.properties counts, since an author may name any as the bindings. */
    public static Optional<VersionFile> at(String path) {
        if (path.endsWith(POM)) {
            return POM_PATH.matcher(path)
                    .results()
                    .findFirst()
                    .map(pom -> pomOf(new Coordinates(pom.group(1), pom.group(2))));
        }
        // It is asked of every entry of a jar, and of every file.
        for (KnownBindings known : path.endsWith(".class") ? KnownBindings.all() : List.<KnownBindings>of()) {
            if (path.endsWith(known.inCode().name)) {
                return Optional.of(known.inCode());
            }
        }
        return Optional.empty();
    }

    public static VersionFile pomOf(Coordinates bindings) {
        return new VersionFile(
                bindings, "META-INF/maven/" + bindings.group() + "/" + bindings.artifact() + POM, POM_VERSION);
    }

    public Optional<BindingsVersion> read(byte[] contents) {
        return pattern.matcher(new String(contents, ISO_8859_1))
                .results()
                .findFirst()
                .flatMap(version -> BindingsVersion.tryParse(version.group(1)));
    }
}
