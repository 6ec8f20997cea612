package dev.cudafit.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.FindingCode;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingIndexTest {
    private static Diagnostic lacksCode(String... files) {
        return FindingCode.NO_KERNEL_IMAGE.incompatible("no code").in(List.of(files));
    }

    @Test
    void aFindingIsFoundAgainByTheNameOfAnyOfItsFiles() {
        Diagnostic moved = lacksCode("/new/liba.so", "/new/libb.so");
        Diagnostic nowhere = lacksCode();
        Diagnostic ofToolkit = lacksCode("/old/libb.so").about("CUDA 13");
        FindingIndex index = new FindingIndex(List.of(moved, lacksCode("/new/libc.so"), nowhere, ofToolkit));

        assertThat(index.like(lacksCode("/old/libb.so"))).containsExactlyInAnyOrder(moved, nowhere);
        assertThat(index.like(lacksCode("/old/libz.so").about("CUDA 13"))).containsExactly(ofToolkit);
        assertThat(index.like(lacksCode())).hasSize(3).doesNotContain(ofToolkit);
    }
}
