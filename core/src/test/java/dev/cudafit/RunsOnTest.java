package dev.cudafit;

import static dev.cudafit.testing.Checks.host;
import static dev.cudafit.testing.Checks.inspect;
import static dev.cudafit.testing.Fatbins.container;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.base.DriverRelease;
import dev.cudafit.base.Platform;
import dev.cudafit.catalog.Architectures;
import dev.cudafit.result.GpuNeed;
import dev.cudafit.result.InspectedFile;
import dev.cudafit.result.NotExamined;
import dev.cudafit.result.RunsOn;
import dev.cudafit.result.SupportedGpu;
import dev.cudafit.result.Verdict;
import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fixtures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The GPUs and drivers that {@code inspect} gives are those on which {@code check} passes. */
class RunsOnTest {
    private static final List<DriverRelease> BRANCHES = Stream.of(440, 470, 515, 520, 525, 545, 550, 570, 575, 620)
            .map(DriverRelease::ofBranch)
            .toList();

    @TempDir
    Path folder;

    private Path library(String name, String toolkit, String... entries) {
        return ElfFile.library(name).fatbins(container(toolkit, entries)).write(folder.resolve(name));
    }

    private static Inspection deeply(Path path) {
        return host().inspectDeeply(List.of(path));
    }

    private static List<String> rows(List<SupportedGpu> gpus) {
        return gpus.stream()
                .map(gpu -> gpu.capability() + "@" + gpu.oldestDriver().orElse("future"))
                .toList();
    }

    private static Verdict verdict(Path path, RunsOn where, String driver, String gpu) {
        return host().check(List.of(path), Target.of(driver, gpu).withPlatform(where.platform()))
                .verdict();
    }

    private static void assertAgreesWithCheck(Path path, RunsOn where) {
        List<String> listed = new ArrayList<>();
        for (SupportedGpu gpu : Stream.concat(where.gpus().stream(), where.uncertainGpus().stream())
                .toList()) {
            listed.add(gpu.capability());
            Optional<DriverRelease> oldest = gpu.oldestDriver().map(DriverRelease::parse);
            if (oldest.isPresent()) {
                assertThat(verdict(path, where, oldest.get().toString(), gpu.capability()))
                        .as("%s", gpu)
                        .matches(seen ->
                                where.gpus().contains(gpu) ? seen == Verdict.COMPATIBLE : seen != Verdict.INCOMPATIBLE);
            }
            Stream.concat(BRANCHES.stream(), oldest.stream().flatMap(RunsOnTest::justBelow))
                    .filter(driver -> oldest.map(driver::precedes).orElse(true))
                    .forEach(driver -> assertThat(verdict(path, where, driver.toString(), gpu.capability()))
                            .as("%s with %s", gpu, driver)
                            .isNotEqualTo(Verdict.COMPATIBLE));
        }
        for (Architectures.Architecture gpu : Architectures.commonOn(Platform.parse(where.platform()))) {
            if (!listed.contains(gpu.capability().toString())) {
                Stream.of(470, 580, 620)
                        .forEach(driver -> assertThat(verdict(
                                        path,
                                        where,
                                        driver.toString(),
                                        gpu.capability().toString()))
                                .as("%s with %s", gpu.capability(), driver)
                                .isEqualTo(Verdict.INCOMPATIBLE));
            }
        }
    }

    /** 580.65.06 is the floor of CUDA 13.0, for which {@code check} takes any number in that branch. */
    private static Stream<DriverRelease> justBelow(DriverRelease release) {
        return release.precision() == 1 || release.toString().equals("580.65.06")
                ? Stream.empty()
                : Stream.of(DriverRelease.parse(release.series() + "."
                        + (release.number().part(1) - 1) + (release.precision() == 3 ? ".99" : "")));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void agreesWithCheckOnRandomFolders(int seed) {
        Random random = new Random(seed);
        List<List<String>> toolkits =
                List.of(List.of("11.8", "7.8"), List.of("12.4", "8.4"), List.of("12.9", "8.8"), List.of("13.0", "9.0"));
        for (String name : List.of("liba_sm1.so", "liba_sm2.so", "libb.so")) {
            List<String> toolkit = toolkits.get(random.nextInt(toolkits.size()));
            List<String> entries = new ArrayList<>();
            for (String arch : List.of("70", "75", "80", "86", "90")) {
                if (arch.equals("90") || random.nextBoolean()) {
                    entries.add(
                            random.nextInt(3) == 0
                                    ? "compute_" + arch + ":" + toolkit.get(1)
                                    : "sm_" + arch + (random.nextInt(4) == 0 ? "+zstd" : ""));
                }
            }
            library(name, toolkit.get(0), entries.toArray(String[]::new));
        }
        Inspection inspection = inspect(folder);

        assertThat(inspection.runsOn().gpus()).isNotEmpty();
        assertAgreesWithCheck(folder, inspection.runsOn());
        InspectedFile last = inspection.files().get(2);
        assertAgreesWithCheck(Path.of(last.path()), inspection.runsOn(last));
    }

    @Test
    void aGpuThatComesOnlyWithArmIsListedOnlyForArm() {
        byte[] code = container("13.0", "sm_120");
        Path arm = ElfFile.library("liba.so").arm().fatbins(code).write(folder.resolve("liba.so"));
        Path bare = Fixtures.write(folder.resolve("k.fatbin"), code);

        assertThat(rows(inspect(library("libk.so", "13.0", "sm_120")).runsOn().gpus()))
                .containsExactly("12.0@580.65.06");
        assertThat(inspect(arm).runsOn().gpus())
                .extracting(SupportedGpu::capability)
                .contains("12.1");
        assertThat(inspect(bare).runsOn().gpus())
                .extracting(SupportedGpu::capability)
                .contains("12.1");
    }

    @Test
    void aLibraryForOtherGpusIsExcusedOnceADriverReadsTheProgramsPtx() {
        library("libcusparseLt.so.0", "12.8", "sm_80", "sm_90");
        Path own = ElfFile.library("libown.so")
                .needs("libcusparseLt.so.0")
                .runpath("$ORIGIN")
                .fatbins(container("12.8", "compute_75:8.7"))
                .write(folder.resolve("libown.so"));
        Inspection inspection = deeply(own);

        assertThat(rows(inspection.runsOn(inspection.files().get(0)).gpus())).startsWith("7.5@570");
        assertAgreesWithCheck(own, inspection.runsOn(inspection.files().get(0)));
    }

    @Test
    void ptxNeedsANewerDriverThanACubin() {
        RunsOn where =
                inspect(library("libk.so", "12.4", "sm_70", "compute_70:8.4")).runsOn();

        assertThat(rows(where.gpus())).startsWith("7.0@525.60.13", "7.5@525.60.13", "8.0@550");
        assertThat(where.gpus().get(0).lastBranch()).contains("580");
        assertThat(where.oldestDriver()).contains("525.60.13");
    }

    @Test
    void aReleaseIsGivenRatherThanItsBranch() {
        assertThat(inspect(library("libk.so", "13.0", "sm_75", "compute_75:9.0"))
                        .runsOn()
                        .oldestDriver())
                .contains("580.65.06");
    }

    @Test
    void allLibrariesMustRunButOnlyOneOfTheAlternatives() {
        library("libk_sm75.so", "11.8", "sm_75");
        library("libk_sm90.so", "13.0", "sm_90");
        assertThat(rows(inspect(folder).runsOn().gpus())).containsExactly("7.5@450.80.02", "9.0@580.65.06");

        library("libother.so", "12.4", "sm_75", "sm_80");
        assertThat(rows(inspect(folder).runsOn().gpus())).containsExactly("7.5@525.60.13");
    }

    @Test
    void aFileThatOnlyPartlyRunsIsNotListed() {
        Path library = ElfFile.library("libk.so")
                .fatbins(container("12.4", "sm_75", "sm_90"), container("12.4", "sm_75"))
                .write(folder.resolve("libk.so"));

        assertThat(rows(inspect(library).runsOn().gpus())).containsExactly("7.5@525.60.13");
        assertAgreesWithCheck(library, inspect(library).runsOn());
    }

    @Test
    void ptxThatNoKnownDriverReadsIsUncertain() {
        Path library = library("libk.so", "13.0", "compute_90:12.0");
        RunsOn where = inspect(library).runsOn();

        assertThat(where.gpus()).isEmpty();
        assertThat(rows(where.uncertainGpus())).startsWith("9.0@future");
        assertAgreesWithCheck(library, where);
    }

    @Test
    void withoutGpuCodeOnlyAWholeReadingPromisesAnything() {
        Path caller = ElfFile.library("libc1.so").needs("libcublas.so.13").write(folder.resolve("libc1.so"));
        Path plain = ElfFile.library("libplain.so").write(folder.resolve("libplain.so"));

        assertThat(inspect(caller).runsOn().gpus()).isEmpty();
        assertThat(rows(deeply(caller).runsOn().gpus())).startsWith("7.5@580.65.06");
        assertAgreesWithCheck(caller, inspect(caller).runsOn());
        assertAgreesWithCheck(caller, deeply(caller).runsOn());
        assertThat(inspect(plain).runsOn().need()).isEqualTo(GpuNeed.UNKNOWN);
        assertThat(deeply(plain).runsOn().need()).isEqualTo(GpuNeed.NONE);
    }

    @Test
    void nvidiasCodeOutsideTheSectionsIsNotRuledOut() {
        Path library = ElfFile.library("libcufft.so.11")
                .fatbins(container("12.4", "sm_90"))
                .section(".rodata", container("12.4", "sm_75"))
                .write(folder.resolve("libcufft.so.11"));

        assertThat(rows(inspect(library).runsOn().uncertainGpus())).contains("7.5@525.60.13");
        assertThat(rows(deeply(library).runsOn().gpus())).contains("7.5@525.60.13");
        assertAgreesWithCheck(library, deeply(library).runsOn());
    }

    @Test
    void aPartThatWasNotExaminedLeavesNothingCertain() {
        Fixtures.write(
                folder.resolve("more.7z"),
                new byte[] {'7', 'z', (byte) 0xbc, (byte) 0xaf, 0x27, 0x1c, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0});
        assertThat(deeply(folder).runsOn().need()).isEqualTo(GpuNeed.UNKNOWN);

        library("libk.so", "12.4", "sm_75");
        Inspection inspection = deeply(folder);

        assertThat(inspection.runsOn().gpus()).isEmpty();
        assertThat(inspection.runsOn().oldestDriver()).isEmpty();
        assertThat(rows(inspection.runsOn().uncertainGpus())).containsExactly("7.5@525.60.13");
        assertThat(rows(inspection.runsOn(inspection.files().get(0)).gpus())).containsExactly("7.5@525.60.13");
        assertAgreesWithCheck(folder, inspection.runsOn());
    }

    @Test
    void eachPlatformHasItsOwnAnswer() {
        Path jar = Fixtures.write(
                folder.resolve("app.jar"),
                Fixtures.zip(Map.of(
                        "x64/libk.so",
                        ElfFile.library("libk.so")
                                .fatbins(container("12.4", "sm_75"))
                                .toBytes(),
                        "arm/libk.so",
                        ElfFile.library("libk.so")
                                .arm()
                                .fatbins(container("13.0", "sm_90"))
                                .toBytes())));
        Inspection inspection = inspect(jar);
        List<RunsOn> all = Stream.concat(Stream.of(inspection.runsOn()), inspection.runsOnOtherPlatforms().stream())
                .toList();

        assertThat(all.stream().map(where -> where.platform() + rows(where.gpus())))
                .containsExactlyInAnyOrder("linux-x86_64[7.5@525.60.13]", "linux-aarch64[9.0@580.65.06]");
        all.forEach(where -> assertAgreesWithCheck(jar, where));
    }

    @Test
    void aProgramNeedsWhatItsLibrariesNeed() {
        Path library = library("libk.so", "13.0", "sm_90");
        ElfFile.library("libmid.so").needs("libk.so").runpath("$ORIGIN").write(folder.resolve("libmid.so"));
        Path app = ElfFile.program().needs("libmid.so").runpath("$ORIGIN").write(folder.resolve("app"));

        Inspection inspection = inspect(app);

        InspectedFile program = inspection.files().get(0);
        assertThat(program.usesCuda()).isTrue();
        assertThat(program.oldestDriver()).contains("580.65.06");
        assertThat(inspection.linksToCuda(program)).containsExactly(library.toString());
        assertThat(inspection.runsOn(inspection.files().get(1))).isEqualTo(inspection.runsOn());
        assertThat(inspection.runsOn(program)).isEqualTo(inspection.runsOn());
        assertThat(inspection.toText())
                .contains("through libk.so", "All together")
                .doesNotContain("no CUDA");
        assertThat(inspection.toJson()).containsIgnoringWhitespaces("""
                "runsOn": {"platform": "linux-x86_64", "need": "required", "oldestDriver": "580.65.06",
                  "gpus": [{"capability": "9.0", "example": "H100", "oldestDriver": "580.65.06"}], "uncertainGpus": []}""");
        assertAgreesWithCheck(app, inspection.runsOn());
    }

    @Test
    void aLibraryThatIsNotFoundIsNamedAsCheckNamesIt() {
        Path app = ElfFile.program().needs("libk.so").write(folder.resolve("app"));

        Inspection inspection = deeply(app);

        assertThat(inspection.notExamined())
                .isEqualTo(host().check(List.of(app), Target.of("580", "T4")).notExamined())
                .extracting(NotExamined::path)
                .containsExactly("libk.so");
        assertThat(inspection.runsOn().need()).isEqualTo(GpuNeed.UNKNOWN);
        assertThat(inspection.runsOn(inspection.files().get(0)).need()).isEqualTo(GpuNeed.UNKNOWN);
    }
}
