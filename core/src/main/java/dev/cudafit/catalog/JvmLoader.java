package dev.cudafit.catalog;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.FilePath;
import dev.cudafit.base.Memo;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A JVM library that unpacks and loads natives. jvm-loaders.tsv explains each fact. */
public final class JvmLoader {
    private static final List<JvmLoader> ALL =
            Table.read("jvm-loaders").stream().map(JvmLoader::new).toList();

    private static final Memo<Optional<JvmLoader>> OF_NATIVE = new Memo<>(JvmLoader::search);

    private final Table.Row row;
    private final Pattern classes;
    private final Pattern natives;
    private final Optional<Pattern> plumbing;
    private final Optional<Pattern> chosen;
    private final Optional<Pattern> preloaded;
    private final Optional<Pattern> loadsClass;

    private JvmLoader(Table.Row row) {
        this.row = row;
        this.classes = Pattern.compile(row.get("classes"));
        this.natives = Pattern.compile(row.get("natives") + "\\z");
        this.plumbing = row.find("plumbing").map(Pattern::compile);
        this.preloaded = row.find("preloaded").map(Pattern::compile);
        this.loadsClass = row.find("loadsClass").map(Pattern::compile);
        this.chosen = row.find("chosen").map(Pattern::compile);
    }

    static JvmLoader called(String name) {
        return ALL.stream()
                .filter(loader -> loader.row.get("loader").equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** {@code name} has slashes. */
    public static Optional<JvmLoader> ofClass(String name) {
        return ALL.stream()
                .filter(loader -> loader.classes.matcher(name).matches())
                .findFirst();
    }

    /** For the whole path of a native in a jar. */
    public static Optional<JvmLoader> ofNative(String path) {
        return OF_NATIVE.of(path);
    }

    private static Optional<JvmLoader> search(String path) {
        return ALL.stream()
                .filter(loader -> loader.natives.matcher(path).find())
                .findFirst();
    }

    /** Whether it loads one of its natives only for certain classes. */
    public boolean chooses(String path) {
        return matches(chosen, path);
    }

    /** Whether it loads a library for any native of the same folder, though none links to it. */
    public boolean preloads(String path) {
        return matches(preloaded, path);
    }

    /** Whether a use of one of its classes says nothing of the bindings that a program uses. */
    public boolean isPlumbing(String className) {
        return matches(plumbing, className);
    }

    /** Whether a class literal can be enough for it to load natives. */
    public boolean loadsByClass() {
        return loadsClass.isPresent();
    }

    /** Whether one of its methods loads the natives of a class that it is given. */
    public boolean loadsByClass(String className, String method) {
        return matches(loadsClass, className + "." + method);
    }

    private static boolean matches(Optional<Pattern> pattern, String text) {
        return pattern.isPresent() && pattern.get().matcher(text).matches();
    }

    /** On Linux, for bindings of that toolkit. */
    public List<FilePath> folders(Optional<CudaVersion> toolkit) {
        return row.words("folders").stream()
                .filter(folder -> toolkit.isPresent() || !folder.contains("{"))
                .map(folder -> FilePath.parse(
                        folder.replace("{cuda}", toolkit.map(String::valueOf).orElse(""))))
                .toList();
    }

    @Override
    public String toString() {
        return row.get("loader");
    }
}
