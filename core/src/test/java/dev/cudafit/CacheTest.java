package dev.cudafit;

import static dev.cudafit.testing.Checks.check;
import static dev.cudafit.testing.Checks.host;
import static dev.cudafit.testing.Checks.outcome;
import static dev.cudafit.testing.Fatbins.container;
import static dev.cudafit.testing.Fixtures.fields;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.Jvm;
import dev.cudafit.testing.Ran;
import dev.cudafit.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The facts of archive entries and the folders of links are kept between runs, and never change an answer. */
class CacheTest {
    private static final String MARK = "a text that deflate leaves as it is";

    @TempDir
    Path folder;

    private Path cache;
    private String variable;

    /** Prints a jar's outcome on an H100, and the links to the cudart that the environment selects. */
    static final class Child {
        public static void main(String[] arguments) throws IOException {
            System.out.println(outcome(CudaFit.host().check(List.of(Path.of(arguments[0])), Target.of("580", "H100"))));
            System.out.println(describe(linksOf(CudaFit.host())));
        }
    }

    @BeforeEach
    void chooseCache() {
        cache = folder.resolve("cache");
        variable = "CUDAFIT_CACHE_DIR=" + cache;
    }

    /** Random bytes are stored in a jar as they are, so the mark among them can be changed there. */
    private static byte[] archive(String sm) {
        byte[] padding = new byte[5 << 20];
        new Random(1).nextBytes(padding);
        fields(padding).put(1 << 20, MARK.getBytes(UTF_8));
        return Fixtures.zip(Map.of(
                "libk.so",
                ElfFile.library("k")
                        .fatbins(container("12.4", sm))
                        .section(".data", padding)
                        .toBytes()));
    }

    private Path jar(String sm) {
        return Fixtures.write(folder.resolve("app.jar"), archive(sm));
    }

    private String cached(Path jar) {
        String uncached = check(jar, "580", "H100").toJson();
        Report report = check(jar, "580", "H100", variable);
        assertThat(report.toJson()).isEqualTo(uncached);
        return outcome(report);
    }

    private Path onlyRecord() throws IOException {
        List<Path> records = Fixtures.list(cache.resolve("facts"));
        assertThat(records).hasSize(1);
        return records.get(0);
    }

    private String toolkit() {
        return "CUDA_HOME="
                + new Tree(folder.resolve("root")).runtime("/cuda", "12.4").path("/cuda");
    }

    private static Path linksOf(Host machine) throws IOException {
        return Path.of(
                machine.scope().plan(List.of("cudart"), List.of()).environment().get("LD_LIBRARY_PATH"));
    }

    private static Map<String, Path> describe(Path links) throws IOException {
        Map<String, Path> targets = new TreeMap<>();
        for (Path link : Fixtures.list(links)) {
            if (!Files.isHidden(link)) {
                targets.put(link.getFileName().toString(), link.toRealPath());
            }
        }
        return targets;
    }

    private static void setMode(Path path, String mode) throws IOException {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(mode));
    }

    @Test
    void aSecondRunUsesTheRecord() throws IOException {
        Path jar = jar("sm_80");
        cached(jar);
        Files.setLastModifiedTime(onlyRecord(), FileTime.fromMillis(0));

        assertThat(cached(jar)).isEqualTo("incompatible no-kernel-image 209");
        assertThat(Files.getLastModifiedTime(onlyRecord()).toMillis()).isZero();
    }

    @Test
    void aReplacedJarOfTheSameDate() throws IOException {
        Path jar = jar("sm_80");
        FileTime date = Files.getLastModifiedTime(jar);
        cached(jar);

        assertThat(cached(Files.setLastModifiedTime(jar("sm_90"), date))).isEqualTo("compatible");
    }

    @Test
    void aJarThatWasDamagedWithNoChangeToItsSizeDateOrDirectory() throws IOException {
        Path jar = jar("sm_90");
        assertThat(cached(jar)).isEqualTo("compatible");
        Fixtures.tamper(jar, MARK, MARK.replace('a', 'b'));

        assertThat(cached(jar)).startsWith("unknown");
    }

    @Test
    void damagedRecords() throws IOException {
        Path jar = jar("sm_80");
        cached(jar);
        Path record = onlyRecord();

        Fixtures.tamper(record, "sm_80", "sm_90");
        cached(jar);
        for (int length : new int[] {0, 20, 40}) {
            Files.write(record, Arrays.copyOf(Files.readAllBytes(record), length));
            cached(jar);
        }
        Files.delete(record);
        Ran.run("mkfifo", record).orFail();
        cached(jar);
        variable = "CUDAFIT_CACHE_DIR=" + jar;
        assertThat(cached(jar)).isEqualTo("incompatible no-kernel-image 209");
    }

    @Test
    void twoProcessesAtOnceAndThenAReadOnlyCache() throws IOException {
        String toolkit = toolkit();
        Jvm child = Jvm.of(Child.class, jar("sm_80")).with(variable, toolkit);

        List<String> outputs = child.runTwoAtOnce();
        Path links = linksOf(host(variable, toolkit));
        assertThat(outputs).containsOnly("incompatible no-kernel-image 209\n" + describe(links) + "\n");
        assertThat(Fixtures.list(links)).hasSize(2);

        for (Path part : List.of(onlyRecord().getParent(), links, links.getParent(), cache)) {
            setMode(part, "r-x------");
        }
        jar("sm_90");
        assertThat(child.boundByPermissions().run()).isEqualTo("compatible\n" + describe(links) + "\n");
        onlyRecord();
    }

    @Test
    void damagedLinksAreMended() throws IOException {
        Host machine = host(variable, toolkit());
        Path links = linksOf(machine);
        Map<String, Path> sound = describe(links);
        Files.delete(links.resolve("libcudart.so"));
        Files.createSymbolicLink(links.resolve("libcudart.so"), Path.of("gone"));
        Files.delete(links.resolve("libcudart.so.12"));
        Fixtures.write(links.resolve("libcudart.so.12"), "a copy");
        Fixtures.write(links.resolve("libcublas.so.12"), "a stray");

        assertThat(describe(linksOf(machine))).isEqualTo(sound).containsOnlyKeys("libcudart.so", "libcudart.so.12");
    }

    @Test
    void foldersAreClosedToOtherUsers() throws IOException {
        Host machine = host(variable, toolkit());
        Path links = linksOf(machine);
        setMode(links.getParent(), "rwxr-xr-x");
        linksOf(machine);
        cached(jar("sm_80"));

        for (Path part : List.of(cache, cache.resolve("facts"), links.getParent(), links)) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(part)))
                    .isEqualTo("rwx------");
        }
    }

    @Test
    void aFolderThatOthersCanWriteToIsNotUsed() throws IOException {
        setMode(Files.createDirectories(cache.resolve("facts")), "rwxrwxrwx");
        setMode(Files.createDirectories(cache.resolve("links")), "rwxrwx---");
        cached(jar("sm_80"));

        assertThat(cache.resolve("facts")).isEmptyDirectory();
        String toolkit = toolkit();
        assertThat(linksOf(host(variable, temporary(), toolkit))).startsWith(folder.resolve("tmp"));
        assertThat(cache.resolve("links")).isEmptyDirectory();

        setMode(Fixtures.list(folder.resolve("tmp")).get(0), "rwxrwxrwx");
        assertThatThrownBy(() -> linksOf(host(variable, temporary(), toolkit)))
                .hasMessageContaining("can be written to by others");
    }

    private String temporary() {
        return "TMPDIR=" + folder.resolve("tmp");
    }

    @Test
    void anotherUsersFolderIsNotUsed() throws IOException {
        assumeTrue(Jvm.isRoot(), "only root can give a folder away");
        Files.setAttribute(Files.createDirectories(cache.resolve("links")), "unix:uid", 12345);
        setMode(cache.resolve("links"), "rwx------");

        assertThat(linksOf(host(variable, temporary(), toolkit()))).startsWith(folder.resolve("tmp"));
    }

    @Test
    void aRelativeHomeDoesNotPutTheCacheInTheWorkingFolder() throws IOException {
        assertThat(linksOf(host("HOME=.", "XDG_CACHE_HOME=target", temporary(), toolkit())))
                .startsWith(folder.resolve("tmp"));
    }
}
