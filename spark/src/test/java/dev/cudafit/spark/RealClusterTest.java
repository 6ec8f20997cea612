package dev.cudafit.spark;

import static dev.cudafit.testing.Checks.host;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.cudafit.result.Verdict;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Ran;
import dev.cudafit.testing.Real;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Both workers have a real nvrtc, but the broken one's is of another major than JCuda's binding needs. */
@Tag("real")
class RealClusterTest {
    private static final String HEALTHY = "127.0.0.1";
    private static final String BROKEN = "127.0.0.2";

    /** Compiles a kernel in each task, and then waits for its standard input to be closed. */
    private static final String JOB = """
            import java.util.*;
            import jcuda.nvrtc.*;
            public class Job {
                public static void main(String[] a) throws Exception {
                    var spark = new org.apache.spark.api.java.JavaSparkContext();
                    System.out.println("tasks: " + spark.parallelize(List.of(1, 2, 3, 4), 4).map(n -> {
                        nvrtcProgram program = new nvrtcProgram();
                        JNvrtc.nvrtcCreateProgram(program, "__global__ void k() {}", null, 0, null, null);
                        return System.getenv("SPARK_LOCAL_IP") + " compiled " + JNvrtc.nvrtcCompileProgram(program, 0, null);
                    }).collect());
                    System.in.read();
                    spark.stop();
                }
            }
            """;

    @TempDir
    Path folder;

    private static Map<String, String> nvrtc(String version) {
        return Map.of(
                "LD_LIBRARY_PATH",
                Real.conda("cuda-nvrtc=" + version).resolve("lib").toString());
    }

    /** Of JCuda's natives it has only nvrtc's binding, which works without a driver. */
    private Path job() throws IOException {
        String classPath = jcuda() + File.pathSeparator + folder.resolve("spark/jars/*");
        Ran.run(
                        Path.of(System.getProperty("java.home"), "bin/javac"),
                        "-proc:none",
                        "-cp",
                        classPath,
                        Fixtures.write(folder.resolve("Job.java"), JOB))
                .orFail();
        try (ZipFile natives = new ZipFile(
                Real.jar("org.jcuda", "jcuda-natives", "12.6.0", "linux-x86_64").toFile())) {
            ZipEntry binding = natives.stream()
                    .filter(entry -> entry.getName().contains("JNvrtc"))
                    .findFirst()
                    .orElseThrow();
            return Fixtures.write(
                    folder.resolve("job.jar"),
                    Fixtures.zip(Map.of(
                            "Job.class",
                            Files.readAllBytes(folder.resolve("Job.class")),
                            binding.getName(),
                            natives.getInputStream(binding).readAllBytes())));
        }
    }

    private static Cluster.Child submitGuarded(Cluster cluster, Path job, String... settings) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of("--class", "Job", "--jars", Cluster.JAR + "," + jcuda()));
        Stream.concat(Stream.of("spark.plugins=dev.cudafit.spark.CudaFitPlugin"), Stream.of(settings))
                .forEach(setting -> arguments.addAll(List.of("--conf", setting)));
        arguments.add(job);
        return cluster.submit(arguments.toArray());
    }

    private static Path jcuda() {
        return Real.jar("org.jcuda", "jcuda", "12.6.0", "");
    }

    @Test
    void thePluginStopsTheBrokenWorkerAndTheAuditGathersBoth() throws Exception {
        try (Cluster cluster = new Cluster(folder)) {
            cluster.worker(HEALTHY, nvrtc("12.9.86"));
            cluster.worker(BROKEN, nvrtc("13.0.88"));
            Path job = job();

            Cluster.Child driver = submitGuarded(cluster, job);
            assertThat(driver.await("tasks: \\[(.*)]").split(", ", -1))
                    .hasSize(4)
                    .containsOnly(HEALTHY + " compiled 0");
            String report = driver.await("(?s)(cudafit checked the job's jars on 2 hosts.*\ncompatible: .*?\n)");
            driver.process().getOutputStream().close();
            assertThat(report)
                    .containsSubsequence(
                            "incompatible, and stopped: " + BROKEN,
                            "error[library-missing]",
                            "libnvrtc.so.12",
                            "\ncompatible: " + HEALTHY);
            assertThat(driver.status()).isZero();

            assertThat(driver.output()).containsOnlyOnce("on 2 hosts").doesNotContain("Lost task");

            Path snapshots = folder.resolve("snapshots");
            Cluster.Child audit = cluster.submit("--conf", "spark.cudafit.audit.executors=2", Cluster.JAR, snapshots);
            assertThat(audit.status()).as(audit.output()).isZero();
            assertThat(host().fleet(snapshots, List.of(job)).verdicts())
                    .containsOnly(entry(HEALTHY, Verdict.COMPATIBLE), entry(BROKEN, Verdict.INCOMPATIBLE));
        }
    }

    /** spark-shell sets the first, and its executors then have a class loader of another kind. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spark.repl.class.uri=file:/nowhere | error[library-missing]
            spark.cudafit.jars=gone.jar        | there is no jar at
            """)
    void noJarGoesUncheckedInSilence(String setting, String report) throws Exception {
        try (Cluster cluster = new Cluster(folder)) {
            cluster.worker(BROKEN, nvrtc("13.0.88"));

            Cluster.Child driver = submitGuarded(cluster, job(), "spark.cudafit.guardRails=warning_only", setting);

            driver.await("(cudafit checked the job's jars on 1 host)");
            assertThat(driver.output()).contains(report).doesNotContain("and stopped");
        }
    }

    @Test
    void theAuditAlsoRunsInLocalMode() throws Exception {
        try (Cluster cluster = new Cluster(folder)) {
            Cluster.Child audit = cluster.submit(
                    "--master", "local[1]", "--conf", "spark.cudafit.audit.executors=1", Cluster.JAR, "snapshots");

            assertThat(audit.status()).as(audit.output()).isZero();
            assertThat(folder.resolve("snapshots").toFile().list()).containsExactly(HEALTHY + ".json");
        }
    }

    @Test
    void aWorkerThatIsKilledDuringTheAuditIsReported() throws Exception {
        // The survey runs nvidia-smi, and this one freezes the executor there, so that the kill cannot come too late.
        Path frozen = folder.resolve("frozen");
        Path smi =
                Fixtures.write(folder.resolve("bin/nvidia-smi"), "#!/bin/sh\nkill -STOP $PPID\n: >'" + frozen + "'\n");
        assertThat(smi.toFile().setExecutable(true)).isTrue();
        try (Cluster cluster = new Cluster(folder)) {
            cluster.worker(HEALTHY, Map.of());
            Cluster.Child doomed = cluster.worker(BROKEN, Map.of("PATH", smi.getParent() + ":/usr/bin:/bin"));

            Path snapshots = folder.resolve("snapshots");
            Cluster.Child audit = cluster.submit("--conf", "spark.cudafit.audit.executors=2", Cluster.JAR, snapshots);
            Cluster.until(() -> Files.exists(frozen) || !audit.process().isAlive());
            Cluster.kill(doomed.process());

            assertThat(audit.status()).as(audit.output()).isEqualTo(3);
            assertThat(audit.output())
                    .contains("Reached 1 of 2 executors")
                    .containsPattern("Not reached: executor \\d on " + BROKEN + "; it was lost");

            assertThat(snapshots.toFile().list()).containsExactly(HEALTHY + ".json");
        }
    }
}
