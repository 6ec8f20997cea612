package dev.cudafit;

import static dev.cudafit.testing.Checks.host;
import static dev.cudafit.testing.Checks.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.PeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The outcomes follow Microsoft's documentation; none was measured. */
class WindowsLoadingTest {
    private static final Target TARGET = Target.of("581.15", "T4");

    @TempDir
    Path folder;

    @BeforeEach
    void installWindows() {
        install("Windows/System32/kernel32.dll", new PeFile().exports("Sleep"));
        install("Windows/System32/nvcuda.dll", new PeFile().imports("part-of-the-driver.dll"));
    }

    private void install(String path, PeFile file) {
        file.write(folder.resolve("root").resolve(path));
    }

    private String check(Path file) throws IOException {
        Host machine = host("JAVA_HOME=C:\\jdk").withRoot(folder.resolve("root"));
        machine.saveSnapshot(folder.resolve("machine.json"));
        String live = outcome(machine.check(List.of(file), TARGET));
        assertThat(outcome(host().withSnapshot(folder.resolve("machine.json")).check(List.of(file), TARGET)))
                .as("from a snapshot")
                .isEqualTo(live);
        return live;
    }

    private String check(PeFile dll) throws IOException {
        return check(dll.write(folder.resolve("app/app.dll")));
    }

    private String checkInJar(PeFile dll) throws IOException {
        return check(Fixtures.write(folder.resolve("app.jar"), Fixtures.zip(Map.of("jni.dll", dll.toBytes()))));
    }

    @Test
    void theFolderOfJavaComesBeforeTheSystems() throws IOException {
        PeFile dll = new PeFile().imports("msvcp140.dll", "newer");
        install("jdk/bin/java.exe", new PeFile());
        install("jdk/bin/msvcp140.dll", new PeFile().exports("newer"));
        assertThat(checkInJar(dll)).isEqualTo("compatible");

        install("jdk/bin/msvcp140.dll", new PeFile().exports("older"));
        install("Windows/System32/msvcp140.dll", new PeFile().exports("newer"));
        assertThat(checkInJar(dll)).isEqualTo("incompatible symbol-missing");
        assertThat(check(dll)).isEqualTo("compatible");
    }

    @Test
    void whatIsReachedThroughADelayedImportMayNeverLoad() throws IOException {
        new PeFile().exports("f").write(folder.resolve("app/old.dll"));
        new PeFile().exports("f").imports("gone.dll", "g").write(folder.resolve("app/needy.dll"));

        assertThat(check(new PeFile().delays("old.dll", "g"))).isEqualTo("unsupported symbol-missing");
        assertThat(check(new PeFile().imports("old.dll", "g"))).isEqualTo("incompatible symbol-missing");
        assertThat(check(new PeFile().delays("needy.dll", "f"))).isEqualTo("unsupported library-missing");
        assertThat(check(new PeFile().imports("needy.dll", "f"))).isEqualTo("incompatible library-missing");
    }

    @Test
    void strayCopiesOfTheSystemsOwnAreIgnored() throws IOException {
        String apiSet = "api-ms-win-crt-heap-l1-1-0.dll";
        new PeFile().exports("other").write(folder.resolve("app/kernel32.dll"));
        new PeFile().exports("other").write(folder.resolve("app").resolve(apiSet));

        assertThat(check(new PeFile().imports("KERNEL32.dll", "Sleep").imports(apiSet, "malloc")))
                .isEqualTo("compatible");
    }

    @Test
    void aCudaLibraryThatWasCopiedToTheSystemIsFollowed() throws IOException {
        install("Windows/System32/cublas64_12.dll", new PeFile().exports("f").imports("cublasLt64_12.dll", "g"));

        assertThat(check(new PeFile().imports("nvcuda.dll"))).isEqualTo("compatible");
        assertThat(check(new PeFile().imports("cublas64_12.dll", "f"))).isEqualTo("incompatible library-missing");
    }
}
