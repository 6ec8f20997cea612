package dev.cudafit.read.machine;

import dev.cudafit.base.Once;
import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.machine.ChangedMachine;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.predict.loader.LibrarySource;
import dev.cudafit.predict.loader.Located;
import dev.cudafit.read.files.Failures;
import dev.cudafit.read.files.Scanner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads linked libraries from this machine's disk or from a root, each once. */
public final class LibraryReader implements LibrarySource {

    private final Scanner scanner;
    private final Function<NativeFile, Optional<Located>> locator;
    private final Supplier<Machine> ownSystem;
    private final Map<Path, NativeFile> known;

    /** {@code locator} finds the files that are being checked. */
    public LibraryReader(Function<NativeFile, Optional<Located>> locator, Scanner scanner) {
        this(
                locator,
                scanner,
                Once.of(() -> Origin.thisMachine(Map.of()).open(Optional.empty(), Optional.empty())),
                new ConcurrentHashMap<>());
    }

    private LibraryReader(
            Function<NativeFile, Optional<Located>> locator,
            Scanner scanner,
            Supplier<Machine> ownSystem,
            Map<Path, NativeFile> known) {
        this.locator = locator;
        this.scanner = scanner;
        this.ownSystem = ownSystem;
        this.known = known;
    }

    /** For another machine. What either has read is not read again. */
    public LibraryReader with(Function<NativeFile, Optional<Located>> other) {
        return new LibraryReader(other, scanner, ownSystem, known);
    }

    @Override
    public Optional<Located> locate(NativeFile file) {
        return locator.apply(file);
    }

    @Override
    public Optional<NativeFile> read(Located library, String input) throws IOException {
        if (!(ChangedMachine.baseOf(library.disk()) instanceof Survey survey)) {
            return Optional.empty();
        }
        Path path = survey.localPath(library.file().realPath());
        NativeFile file = known.get(path);
        if (file == null) {
            try {
                file = scanner.readLibrary(path, input);
            } catch (IOException e) {
                throw new IOException(Failures.reason(e), e);
            }
            known.put(path, file);
        }
        return Optional.of(new NativeFile(input, file.file(), file.entries(), file.binary()));
    }

    @Override
    public Machine ownSystem() {
        return ownSystem.get();
    }
}
