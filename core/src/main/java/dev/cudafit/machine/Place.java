package dev.cudafit.machine;

import dev.cudafit.catalog.Layout;
import dev.cudafit.model.FilePath;
import dev.cudafit.result.FoundVia;

/**
 * An installation that is searched, and why.
 *
 * @param isEmpty it has no folder where libraries, headers or programs would be
 */
public record Place(FoundVia via, FilePath root, FilePath realRoot, Layout layout, boolean isEmpty) {}
