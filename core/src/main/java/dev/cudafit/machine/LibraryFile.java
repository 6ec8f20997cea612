package dev.cudafit.machine;

import dev.cudafit.facts.Linkage;
import dev.cudafit.model.FilePath;
import dev.cudafit.model.Platform;
import java.util.Optional;

/**
 * A file that a loader may be asked to load.
 *
 * @param platform empty for one that has no CUDA, such as 32-bit x86
 * @param fault why it is no library at all
 */
public record LibraryFile(FilePath realPath, Optional<Platform> platform, Linkage linkage, Optional<String> fault) {}
