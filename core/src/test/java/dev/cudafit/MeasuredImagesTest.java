package dev.cudafit;

import static dev.cudafit.testing.Checks.check;
import static dev.cudafit.testing.Checks.cudaError;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.result.Verdict;
import dev.cudafit.testing.Fixtures;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every image was loaded and launched on an H200 with driver 580.178.04; an error of 0 means that it ran. */
class MeasuredImagesTest {
    static List<Map<String, String>> rows() throws IOException {
        return Fixtures.truth("gpu-images.tsv");
    }

    @ParameterizedTest
    @MethodSource("rows")
    void predictsTheDriver(Map<String, String> row) {
        Target target = Target.of("580.178.04", "H200");
        Report report = check(
                Fixtures.TRUTH.resolve("images").resolve(row.get("file")),
                row.get("compat").isEmpty() ? target : target.withCompat(row.get("compat")),
                row.get("environment"));
        int measured = Integer.parseInt(row.get("cuda_error"));

        assertThat(report.verdict())
                .as("%s", report)
                .isEqualTo(measured == 0 ? Verdict.COMPATIBLE : Verdict.INCOMPATIBLE);
        assertThat(cudaError(report)).as("%s", report).isEqualTo(measured);
    }
}
