package dev.cudafit;

import dev.cudafit.report.CheckJson;
import dev.cudafit.report.CheckText;
import dev.cudafit.result.Finding;
import dev.cudafit.result.Question;
import dev.cudafit.result.UnreadableFile;
import dev.cudafit.result.Verdict;
import dev.cudafit.rules.Checked;
import java.util.List;
import java.util.Map;

/** The answer to a check: a verdict, the answer to each question that was asked, and the findings behind them. */
public final class Report {
    private final Checked checked;

    Report(Checked checked) {
        this.checked = checked;
    }

    /** Returns the worst answer. It is at best {@link Verdict#UNKNOWN} if a file could not be read. */
    public Verdict verdict() {
        return checked.verdict();
    }

    /** Returns the answer to each question that was asked, and to no other. */
    public Map<Question, Verdict> answers() {
        return checked.findings().answers();
    }

    /** Returns the findings, the root cause first and notes last. */
    public List<Finding> findings() {
        return List.copyOf(checked.findings().all());
    }

    /** Returns the files that could not be read, and so were not judged. */
    public List<UnreadableFile> unreadable() {
        return checked.scan().unreadable();
    }

    /** Returns the report as the command line prints it, without colour. The wording may change between releases. */
    public String toText() {
        return CheckText.of(checked);
    }

    /** Returns the report as one JSON object. Later releases may add keys. */
    public String toJson() {
        return CheckJson.of(checked);
    }

    @Override
    public String toString() {
        return toText();
    }
}
