package dev.cudafit.read.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.base.CudaVersion;
import dev.cudafit.base.Platform;
import dev.cudafit.model.code.EmbeddedRuntime;
import dev.cudafit.testing.ElfFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shortcuts that reading takes, each against the plain way, at every alignment. */
class FastPathsTest {
    @Test
    void pagesGiveTheFilesBytes(@TempDir Path folder) throws IOException {
        Random random = new Random(1);
        byte[] contents = new byte[50_001];
        random.nextBytes(contents);
        try (FileChannel channel = FileChannel.open(Files.write(folder.resolve("file"), contents))) {
            Bytes file = Bytes.of(channel);
            for (int read = 0; read < 5000; read++) {
                int offset = random.nextInt(contents.length + 1);
                int length = Math.min(random.nextInt(3000), contents.length - offset);

                assertThat(file.peek(offset, length)).isEqualTo(ByteBuffer.wrap(contents, offset, length));
            }
        }
    }

    @Test
    void samplingMissesNoMatch() throws IOException {
        int size = (128 << 10) + 61;
        for (String needle : List.of("release", Ptx.SIGNATURE, "NCCL version ", "Cuda compilation tools, release ")) {
            for (int offset : IntStream.concat(
                            IntStream.range(0, 50), IntStream.rangeClosed(size - 150, size - needle.length()))
                    .toArray()) {
                byte[] contents = new byte[size];
                System.arraycopy(needle.getBytes(ISO_8859_1), 0, contents, offset, needle.length());
                ByteSearch search =
                        new ByteSearch(Bytes.of(contents), "a needle that is longer than the others", needle);

                assertThat(search.next(0)).contains(new ByteSearch.Hit(offset, 1));
                assertThat(search.next(offset)).contains(new ByteSearch.Hit(offset, 1));
                assertThat(search.next(offset + 1L)).isEmpty();
            }
        }
    }

    @Test
    void aLoanGivesTheFilesBytes(@TempDir Path folder) throws IOException {
        Random random = new Random(2);
        byte[] contents = new byte[300_001];
        random.nextBytes(contents);
        try (FileChannel channel = FileChannel.open(Files.write(folder.resolve("file"), contents))) {
            for (Bytes whole : List.of(Bytes.of(channel), Bytes.of(contents))) {
                Bytes part = whole.from(7, "a part");
                for (int read = 0; read < 50; read++) {
                    int offset = random.nextInt((int) part.size() + 1);
                    int length = random.nextInt(Bytes.LARGEST_LOAN + 1);
                    assertThat(part.borrow(offset, length)).isEqualTo(part.peek(offset, length));
                }
            }
        }
    }

    /** The program's own code comes first, and may store numbers that look like versions. */
    @Test
    void cudartsVersionIsSoughtFromTheEndOfTheCode() throws IOException {
        byte[] filler = new byte[400_000];
        ElfFile file = ElfFile.library("libk.so")
                .stores(10000)
                .section(".text", filler)
                .cudart(13000)
                .section(".text", filler)
                .section(".rodata", filler);

        assertThat(CudartScan.find(new Elf(Bytes.of(file.toBytes()))))
                .contains(new EmbeddedRuntime(Optional.of(new CudaVersion(13, 0))));
    }

    @Test
    void aStoredVersionIsFoundWhereverItLies() {
        for (int size = 6; size < 40; size++) {
            for (int offset = 0; offset + 6 <= size; offset++) {
                ByteBuffer code = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
                code.putShort(offset, (short) 0x07c7).putInt(offset + 2, 12040);

                assertThat(new StoredConstants(Platform.LINUX_X86_64).versions(code, size))
                        .containsExactly(new CudaVersion(12, 4));
                assertThat(new StoredConstants(Platform.LINUX_X86_64).versions(code, offset))
                        .isEmpty();
            }
        }
    }
}
