package dev.cudafit;

import static dev.cudafit.testing.Checks.check;
import static dev.cudafit.testing.Checks.codes;
import static dev.cudafit.testing.Checks.finding;
import static dev.cudafit.testing.Checks.inspect;
import static dev.cudafit.testing.Checks.outcome;
import static dev.cudafit.testing.Fatbins.container;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.result.InspectedFile;
import dev.cudafit.result.Verdict;
import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fatbins;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.PeFile;
import dev.cudafit.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    private static final byte[] FOR_A100 =
            ElfFile.library("libk.so").fatbins(container("12.4", "sm_80")).toBytes();

    @TempDir
    Path folder;

    private Path jar(Map<String, byte[]> entries) {
        return Fixtures.write(folder.resolve("app.jar"), Fixtures.zip(entries));
    }

    @Test
    void readsNestedJarsBehindALaunchScript() {
        byte[] boot = Fixtures.zip(Map.of("BOOT-INF/lib/k.jar", Fixtures.zip(Map.of("linux/libk.so", FOR_A100))));
        Path jar = Fixtures.write(
                folder.resolve("app.jar"),
                Fatbins.join("#!/bin/sh\nexec java -jar $0\n".repeat(999).getBytes(UTF_8), boot));

        assertThat(inspect(jar).files())
                .extracting(InspectedFile::path)
                .containsExactly(jar + "!/BOOT-INF/lib/k.jar!/linux/libk.so");
        assertThat(outcome(check(jar, "580", "H100"))).isEqualTo("incompatible no-kernel-image 209");
    }

    @Test
    void judgesOnlyTheNativesOfTheTargetsPlatform() {
        Path jar = jar(Map.of(
                "linux/libk.so", FOR_A100,
                "arm/libk.so",
                        ElfFile.library("libk.so")
                                .arm()
                                .fatbins(container("12.4", "sm_90"))
                                .toBytes(),
                "windows/k.dll",
                        new PeFile().fatbins(container("12.4", "sm_75")).toBytes()));

        assertThat(outcome(check(jar, Target.of("550.54.15", "A100").withPlatform("linux-x86_64"))))
                .isEqualTo("compatible");
        assertThat(outcome(check(jar, "550.54.15", "GH200"))).isEqualTo("compatible");
        assertThat(outcome(check(jar, "551.61", "T4"))).isEqualTo("compatible");
        assertThat(outcome(check(jar, "551.61", "A100"))).isEqualTo("incompatible no-kernel-image 209");
        assertThat(inspect(jar).files()).hasSize(3);
    }

    @Test
    void aJarForAnotherPlatformIsNotSaidToHaveNoCuda() {
        Path jar = jar(
                Map.of("k.dll", new PeFile().fatbins(container("12.4", "sm_75")).toBytes()));

        assertThat(outcome(check(jar, "550.54.15", "A100"))).isEqualTo("incompatible no-kernel-image 209");
        assertThat(codes(check(jar, Target.of("550", "T4").withPlatform("linux"))))
                .containsExactly("wrong-platform");
    }

    @Test
    void oneOfSeveralBuildsIsEnough() {
        Path jar = jar(Map.of(
                "libk_cuda12.so", ElfFile.library("k").needs("libcudart.so.12").toBytes(),
                "libk_cuda13.so", ElfFile.library("k").needs("libcudart.so.13").toBytes(),
                "k.sm_80.cubin", Fatbins.cubin("12.4", 80),
                "k.sm_90.cubin", Fatbins.cubin("12.4", 90)));

        assertThat(outcome(check(jar, Target.of("550", "A100", "H100")))).isEqualTo("compatible");
        assertThat(outcome(check(jar, "550", "T4"))).isEqualTo("incompatible no-kernel-image 209");
        assertThat(outcome(check(jar, "470", "A100"))).startsWith("incompatible driver-too-old");
    }

    @Test
    void buildsInAFolderAreAlternativesToo() {
        ElfFile.library("k").needs("libcudart.so.12").write(folder.resolve("cuda12/libk.so"));
        ElfFile.library("k").needs("libcudart.so.13").write(folder.resolve("cuda13/libk.so"));
        ElfFile.library("libcupti.so.13").write(folder.resolve("profiler/libcupti.so.13"));

        assertThat(outcome(check(folder, "550", "A100"))).isEqualTo("compatible");
    }

    @Test
    void aGpuThatComesWithArmRulesOutOtherNatives() {
        assertThat(outcome(check(jar(Map.of("libk.so", FOR_A100)), "580", "GH200")))
                .isEqualTo("incompatible wrong-platform");
    }

    @Test
    void anOptionalNativeNeedNotUseCuda() {
        Tree tree = new Tree(folder.resolve("root")).healthy("580.178.04", "NVIDIA A100-SXM4-40GB");
        byte[] usesMpi = ElfFile.library("p").needs("libmpi.so.40").toBytes();

        Report report = tree.check(jar(Map.of("libk.so", FOR_A100, "nvshmem_bootstrap_mpi.so.3", usesMpi)));
        assertThat(report.verdict()).isEqualTo(Verdict.COMPATIBLE);
        assertThat(finding(report, "library-missing").evidence())
                .contains("note: this matters only for that NVSHMEM plugin");
        assertThat(tree.check(jar(Map.of("libk.so", FOR_A100, "libother.so", usesMpi)))
                        .verdict())
                .isEqualTo(Verdict.UNSUPPORTED);
    }

    @Test
    void aFaultInAnOptionalNativeIsANote() {
        byte[] provider = ElfFile.library("p").needs("libcudart.so.13").toBytes();
        Report report = check(
                jar(Map.of("libk.so", FOR_A100, "libonnxruntime_providers_tensorrt.so", provider)), "550", "A100");

        assertThat(report.verdict()).isEqualTo(Verdict.COMPATIBLE);
        assertThat(finding(report, "driver-too-old").evidence())
                .contains("note: this matters only for ONNX Runtime's TensorRT provider");
    }

    @Test
    void bundledLibrariesAreNotRequirements() {
        Path jar = jar(Map.of(
                "libk.so",
                        ElfFile.library("libk.so")
                                .needs("libcudart.so.12", "libcublas.so.12")
                                .toBytes(),
                "libcudart.so.12.4.127", ElfFile.library("libcudart.so.12").toBytes()));

        assertThat(check(jar, "550", "T4").toText()).contains("needs     libcublas.so.12\n");
    }

    @Test
    void aFolderIsReadOnceDespiteLinksAndLoops() throws IOException {
        Path library = Fixtures.write(folder.resolve("lib/libk.so.1.0"), FOR_A100);
        Files.createSymbolicLink(folder.resolve("lib/libk.so"), library);
        Files.createSymbolicLink(folder.resolve("lib/loop"), folder);
        Files.createSymbolicLink(folder.resolve("lib/dangling.so"), folder.resolve("gone"));
        Fixtures.write(folder.resolve("lib/libc.so"), "/* a linker script */ GROUP(libc.so.6)");

        assertThat(inspect(folder).files()).extracting(InspectedFile::path).containsExactly(library.toString());
        assertThat(inspect(folder).unreadable()).isEmpty();
    }

    @Test
    void dataThatPacksWellIsNoZipBomb() {
        Path jar = jar(Map.of("libk.so", FOR_A100, "weights.bin", new byte[140 << 20]));

        assertThat(outcome(check(jar, "550", "A100"))).isEqualTo("compatible");
    }
}
