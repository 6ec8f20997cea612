package dev.cudafit.read.machine;

import dev.cudafit.base.FilePath;
import dev.cudafit.model.code.Binary;
import dev.cudafit.model.code.Linkage;
import dev.cudafit.model.code.Symbols;
import dev.cudafit.model.machine.LibraryFile;
import dev.cudafit.read.binary.HostFile;
import dev.cudafit.read.files.Failures;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Libraries, read from files as they are asked for. */
final class LiveDisk {
    private final Root root;
    private final Map<FilePath, Optional<LibraryFile>> libraries = new ConcurrentHashMap<>();
    private final Map<FilePath, Optional<Symbols>> symbols = new ConcurrentHashMap<>();

    private final Map<FilePath, Optional<Symbols>> versions = new ConcurrentHashMap<>();

    LiveDisk(Root root) {
        this.root = root;
    }

    Optional<LibraryFile> library(FilePath path) {
        return root.real(path).flatMap(real -> libraries.computeIfAbsent(real, this::read));
    }

    void learn(FilePath path, Binary binary) {
        root.real(path)
                .ifPresent(real -> libraries.putIfAbsent(
                        real,
                        Optional.of(new LibraryFile(real, binary.platform(), binary.linkage(), binary.refusal()))));
    }

    Optional<Symbols> symbols(LibraryFile library) {
        return symbols.computeIfAbsent(library.realPath(), real -> root.ask(real, file -> Optional.of(file.symbols())));
    }

    Optional<Symbols> symbolVersions(LibraryFile library) {
        return versions.computeIfAbsent(
                library.realPath(), real -> root.ask(real, file -> Optional.of(file.symbolVersions())));
    }

    private Optional<LibraryFile> read(FilePath real) {
        try {
            return root.read(
                            real,
                            bytes -> HostFile.read(
                                    bytes,
                                    file -> new LibraryFile(
                                            real, Optional.of(file.platform()), file.linkage(), file.refusal())))
                    .or(() -> Optional.of(new LibraryFile(real, Optional.empty(), Linkage.NONE, Optional.empty())));
        } catch (AccessDeniedException e) {
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(new LibraryFile(real, Optional.empty(), Linkage.NONE, Optional.of(Failures.reason(e))));
        }
    }
}
