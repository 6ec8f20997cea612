package dev.cudafit.cli;

import dev.cudafit.report.Page;
import java.io.PrintWriter;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Quick work says nothing; slow work names the file that it is reading, every two seconds at most. */
final class Progress implements Consumer<String>, AutoCloseable {
    private static final long INTERVAL_MILLIS = 2000;

    private final AtomicReference<@Nullable String> untold = new AtomicReference<>();
    private final Timer timer = new Timer("progress", true);

    Progress(PrintWriter err) {
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        String path = untold.getAndSet(null);
                        if (path != null) {
                            err.println("reading " + Page.escape(path));
                        }
                    }
                },
                INTERVAL_MILLIS,
                INTERVAL_MILLIS);
    }

    @Override
    public void accept(String path) {
        untold.set(path);
    }

    @Override
    public void close() {
        timer.cancel();
    }
}
