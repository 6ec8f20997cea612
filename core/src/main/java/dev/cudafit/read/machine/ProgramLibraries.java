package dev.cudafit.read.machine;

import dev.cudafit.model.code.NativeFile;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.predict.loader.LibrarySource;
import dev.cudafit.predict.loader.Located;
import dev.cudafit.read.files.Programs;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Reads the libraries that a program links to, except NVIDIA's: the resolver has yet to choose those. */
public final class ProgramLibraries implements LibrarySource {
    private final LibraryReader reader;

    public ProgramLibraries(Machine machine, Map<String, String> environment) {
        reader = new LibraryReader(
                file -> Located.on(machine, machine.loader().workingFolder().resolve(file.file())),
                Programs.scanner(environment));
    }

    @Override
    public Optional<Located> locate(NativeFile file) {
        return reader.locate(file);
    }

    @Override
    public Optional<NativeFile> read(Located library, String input) throws IOException {
        return library.nvidiaName().isPresent() ? Optional.empty() : reader.read(library, input);
    }

    @Override
    public Machine ownSystem() {
        return reader.ownSystem();
    }
}
