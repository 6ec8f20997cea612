package dev.cudafit.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.Host;
import dev.cudafit.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test on a miniature machine. Whatever machine a test ends with, its snapshot must give the same report. */
public abstract class OnTree {
    @TempDir
    protected Path folder;

    protected Tree tree;

    @BeforeEach
    final void makeTree() {
        tree = new Tree(folder.resolve("a röot"));
    }

    @AfterEach
    final void theSnapshotAgrees() throws IOException {
        assertThat(saved().doctor().toJson()).isEqualTo(tree.doctor().toJson()).doesNotContain("rule-failed");
    }

    protected final Host saved() throws IOException {
        tree.host().saveSnapshot(folder.resolve("machine.json"));
        return Checks.host().withSnapshot(folder.resolve("machine.json"));
    }

    /** Checks a file that lies outside the machine, against the machine and against its snapshot. */
    protected final Report checkBoth(Path file) throws IOException {
        Report live = tree.check(file);
        assertThat(saved().check(List.of(file)).toJson()).isEqualTo(live.toJson());
        return live;
    }
}
