package dev.cudafit.report;

import dev.cudafit.finding.Findings;
import dev.cudafit.result.UnreadableFile;
import dev.cudafit.result.Verdict;
import java.util.List;

/** The outcome of a command that judges something, in all its forms. */
public interface Document {
    Findings findings();

    default Verdict verdict() {
        return findings().verdict();
    }

    default List<UnreadableFile> unreadable() {
        return List.of();
    }

    String text(boolean isDetailed);

    String json();
}
