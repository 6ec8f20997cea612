package dev.cudafit.facts;

import dev.cudafit.model.Platform;
import dev.cudafit.result.UnreadableFile;
import java.util.List;
import java.util.Map;

/**
 * What was found under the paths that the user named.
 *
 * @param inputs the paths, as they were given
 * @param withoutNatives archives and folders in which nothing native was found
 * @param otherPlatforms how many natives were passed over for each platform
 */
public record Scan(
        List<String> inputs,
        List<NativeFile> files,
        List<String> withoutNatives,
        Map<Platform, Integer> otherPlatforms,
        List<UnreadableFile> unreadable) {}
