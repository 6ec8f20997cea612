package dev.cudafit.read.files;

import dev.cudafit.catalog.CudaTraces;
import dev.cudafit.model.code.Mention;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps track of what one input holds besides native code: classes, scripts, text and data. */
final class OtherFiles {
    private static final Pattern IN_PACKAGE =
            Pattern.compile("(?i)(^|/)((site|dist)-packages|lib/python\\d[\\d.]*)/|\\.(whl|[jwe]ar)!/");

    private final String input;
    private final Map<Mention.Kind, Mention> mentions = new EnumMap<>(Mention.Kind.class);
    private Optional<String> firstScript = Optional.empty();
    private boolean hasClasses;
    private boolean mayHaveApplication;
    private boolean hasForeignCode;
    private boolean hasAny;
    private String lastFolder = "";
    private boolean isLastInPackage;

    OtherFiles(String input) {
        this.input = input;
    }

    /** {@code name} is that of an entry in its archive, or the absolute path of a file. */
    void addClass(String name) {
        hasClasses = true;
        if (!mayHaveApplication) {
            mayHaveApplication = !ClassGraph.isOfBindings(name);
        }
    }

    /** False if every class is a part of some bindings, as in their own jar. */
    boolean mayHaveApplication() {
        return mayHaveApplication;
    }

    /** For a class that cannot be read again later, when it is known whether its references matter. */
    void searchClass(String path, InputStream contents) throws IOException {
        if (!mentions.containsKey(Mention.Kind.CLASS)) {
            ClassReferences.mention(contents.readNBytes(Limits.CLASS_BYTES), input, path)
                    .ifPresent(this::add);
        }
    }

    boolean hasClasses() {
        return hasClasses;
    }

    /** Only a script's first bytes are looked at, where its imports stand. */
    void add(String path, Format format, Bytes head) throws IOException {
        hasAny = true;
        hasForeignCode |= format == Format.FOREIGN;
        // JavaScript in a jar is for a browser.
        if (format == Format.SCRIPT || (format == Format.TEXT && FileNames.isSource(path) && !path.endsWith(".js"))) {
            firstScript = firstScript.or(() -> Optional.of(path));
            Mention.Kind kind = isInPackage(path) ? Mention.Kind.PACKAGED_SCRIPT : Mention.Kind.LOOSE_SCRIPT;
            if (!mentions.containsKey(kind)) {
                CudaTraces.inScript(head.peekText(0, Format.HEAD_BYTES))
                        .ifPresent(what -> add(new Mention(input, path, kind, what, Optional.empty())));
            }
        }
    }

    /**
     * Nearly all files of an environment are its packages' Python modules and headers. Their tools take them by their names, so
     * they hold no native code, and can show only that some package uses a GPU.
     */
    boolean hasNothingToLearnFrom(String path) {
        return mentions.containsKey(Mention.Kind.PACKAGED_SCRIPT)
                && FileNames.isPythonOrHeader(path)
                && isInPackage(path);
    }

    /** Files come folder by folder, and the answer is the same for all in one. */
    private boolean isInPackage(String path) {
        String slashed = FileNames.slashed(path);
        String folder = slashed.substring(0, slashed.lastIndexOf('/') + 1);
        if (!folder.equals(lastFolder)) {
            lastFolder = folder;
            isLastInPackage = IN_PACKAGE.matcher(folder).find();
        }
        return isLastInPackage;
    }

    void add(Mention mention) {
        mentions.putIfAbsent(mention.kind(), mention);
    }

    List<Mention> mentions() {
        return new ArrayList<>(mentions.values());
    }

    /** For an input with no natives: why there is nothing to judge. A jar of classes or resources is what it seems. */
    Optional<String> whyNothingToJudge() {
        if (hasClasses || (FileNames.isJar(input) && firstScript.isEmpty())) {
            return Optional.empty();
        }
        if (firstScript.isPresent()) {
            return Optional.of("it holds scripts or sources, such as " + NativeFile.lastName(firstScript.get())
                    + ", and no compiled code");
        }
        return Optional.of(
                hasForeignCode
                        ? "it holds no code for 64-bit Linux or Windows"
                        : hasAny ? "it holds no compiled code" : "it is empty");
    }
}
