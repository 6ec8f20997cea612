package dev.cudafit.read.files;

import dev.cudafit.base.Platform;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.code.Trace;
import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.ScriptPayloads;
import dev.cudafit.result.UnreadableFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** What has been gathered under one input so far. */
final class Harvest {
    final List<NativeFile> files = new ArrayList<>();
    final Map<Platform, Integer> passedOver = new LinkedHashMap<>();
    final List<UnreadableFile> unreadable = new ArrayList<>();

    final Set<Skipped> skipped = new LinkedHashSet<>();
    final List<StrayJars.Found> strays = new ArrayList<>();
    final JarMetadata metadata;
    final OtherFiles others;

    /** The jars and loose class files, for a later search of their classes. */
    final List<Path> withClasses = new ArrayList<>();

    /** The programs to which an archive is appended. The threads that read them add to it. */
    final Map<Path, Format> carriers = new ConcurrentSkipListMap<>();

    final String input;
    boolean isFolder;

    /** False if no jar here has a Class-Path in its manifest, which spares opening one again. */
    boolean mayListJars;

    private final Optional<Platform> platform;
    private final Consumer<String> progress;
    private final Queue<Readers.Reading<NativeFile>> readings = new ArrayDeque<>();

    Harvest(String input, Optional<Platform> platform, Consumer<String> progress) {
        this.progress = progress;
        this.input = input;
        this.metadata = new JarMetadata(input);
        this.others = new OtherFiles(input);
        this.platform = platform;
    }

    /** Whether to read a file that the user did not name. Most files in a jar or folder are not native code. */
    boolean wants(String path, Format format, Bytes head) throws IOException {
        others.add(path, format, head);
        return switch (format) {
            case ELF, PE, COFF -> isForPlatform(format.platform(head).orElseThrow());
            case CUBIN, FATBIN, PTX, STATIC_ARCHIVE -> true;
            case ZIP, PACKED -> !isImageLayer(path) && !FileNames.promisesData(path);
            case EMPTY, UNRECOGNISED -> FileNames.promisesCode(path);
            // An installer is a script with an archive in it.
            case SCRIPT ->
                head.size() >= Format.HEAD_BYTES || !ScriptPayloads.in(head).isEmpty();
            case FOREIGN, TEXT -> false;
        };
    }

    /** A later layer may replace or delete any file, so the layers' files do not show what the image holds. */
    private boolean isImageLayer(String path) {
        Optional<String> image = FileNames.imageOf(path);
        image.ifPresent(known -> skip(known, Skipped.Kind.IMAGE, "a container image"));
        return image.isPresent();
    }

    private boolean isForPlatform(Platform found) {
        boolean isWanted = found.canRunCuda() && platform.map(found::equals).orElse(true);
        if (!isWanted && found.canRunCuda()) {
            passedOver.merge(found, 1, Integer::sum);
        }
        return isWanted;
    }

    /** None if a jar is damaged: that has been reported already, and would only fail again. */
    List<Path> filesWithClasses() {
        return others.hasClasses() && unreadable.isEmpty() ? withClasses : List.of();
    }

    void expect(Readers.Reading<NativeFile> reading) {
        readings.add(reading);
    }

    /** Takes in the files that are being read. Whatever is added next then follows them, as it does on disk. */
    void settle() {
        for (Readers.Reading<NativeFile> next = readings.poll(); next != null; next = readings.poll()) {
            progress.accept(next.path());
            try {
                files.add(next.await());
            } catch (IOException e) {
                unreadable.add(new UnreadableFile(next.path(), Failures.reason(e)));
            }
        }
    }

    void skip(String path, Skipped.Kind kind, String reason) {
        skipped.add(new Skipped(input, path, kind, reason));
    }

    /** Like {@link #skip}, unless the file can be taken for data. */
    void skipPacked(String path, Skipped.Kind kind, String reason) {
        if (path.equals(input) || !FileNames.isData(path)) {
            skip(path, kind, reason);
        }
    }

    /** An archive that is damaged. Many kinds of data file are archives too, and packages ship broken ones for their tests. */
    void failPacked(String path, IOException cause) {
        boolean isWanted = FileNames.promisesCode(path) || (FileNames.promisesArchive(path) && !FileNames.isData(path));
        if (path.equals(input) || isWanted) {
            fail(path, cause);
        } else {
            skipPacked(path, Skipped.Kind.PACKED, Failures.reason(cause));
        }
    }

    /** Names what the files hide, and an input that has nothing to judge. */
    void finish() {
        settle();
        for (NativeFile file : files) {
            for (Trace trace : file.binary().traces()) {
                // What is appended to a plain file has been read.
                if (trace != Trace.APPENDED_ARCHIVE || file.isInArchive()) {
                    trace.whyUnread()
                            .ifPresent(reason -> skip(
                                    file.path(),
                                    trace == Trace.LINK_TIME_CODE ? Skipped.Kind.UNLINKED_OBJECT : Skipped.Kind.PACKED,
                                    reason));
                }
            }
        }
        if (!passedOver.isEmpty()
                || !unreadable.isEmpty()
                || !skipped.isEmpty()
                || !metadata.facts().builds().isEmpty()) {
            return;
        }
        if (files.isEmpty()) {
            others.whyNothingToJudge().ifPresent(reason -> skip(input, Skipped.Kind.NO_CODE, reason));
        } else if (files.size() == 1 && files.get(0).binary().kind() == Binary.Kind.TEXT) {
            skip(input, Skipped.Kind.NO_CODE, "it is text, not compiled code");
        } else if (files.size() == 1 && files.get(0).binary().kind() == Binary.Kind.SCRIPT && !others.hasClasses()) {
            skip(input, Skipped.Kind.SCRIPT, "it is a script or source file, not compiled code");
        }
    }

    void fail(String path, IOException cause) {
        settle();
        unreadable.add(new UnreadableFile(path, Failures.reason(cause)));
    }
}
