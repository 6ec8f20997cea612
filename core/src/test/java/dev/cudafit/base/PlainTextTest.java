package dev.cudafit.base;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The values that are read and written without a pattern or a formatter, each against one. */
class PlainTextTest {
    private final Random random = new Random(1);

    private String textOf(String... pieces) {
        return random.ints(random.nextInt(14), 0, pieces.length)
                .mapToObj(index -> pieces[index])
                .collect(joining());
    }

    @Test
    void aVersionIsUpToSixNumbersOfUpToNineDigits() {
        for (int trial = 0; trial < 20_000; trial++) {
            String text = textOf("1", "0.", "7.", "12.", "99999", ".", trial % 9 == 0 ? "\u0663" : "3");
            assertThat(Version.tryParse(text).map(Version::parts))
                    .as(text)
                    .isEqualTo(Optional.of(text)
                            .filter(any -> text.matches("\\d{1,9}(\\.\\d{1,9}){0,5}"))
                            .map(any -> Stream.of(text.split("\\.", -1))
                                    .map(Integer::valueOf)
                                    .toList()));
        }
    }

    @Test
    void aNumberHasACommaBeforeEachThreeDigits() {
        for (int shift = 0; shift < Long.SIZE; shift++) {
            for (long number : new long[] {Long.MAX_VALUE >> shift, Long.MIN_VALUE >> shift}) {
                assertThat(Words.number(number)).isEqualTo(String.format(Locale.ROOT, "%,d", number));
            }
        }
    }

    @Test
    void aPathIsItsNamesHoweverItWasMade() {
        for (int trial = 0; trial < 5000; trial++) {
            // "Aa" and "BB" have one hash.
            String first = "/" + textOf("Aa", "BB", "/", "/", "/../", "/./");
            String second = "x" + textOf("Aa", "/");
            Path expected = Path.of(first + "/" + second);
            FilePath path = FilePath.parse(first).resolve(second);

            assertThat(path.tidied()).hasToString(expected.normalize().toString());
            assertThat(path)
                    .isEqualTo(FilePath.parse(path.toString()))
                    .hasSameHashCodeAs(FilePath.parse(path.toString()));
            assertThat(path.toString()).isEqualTo("/" + String.join("/", path.names()));
            assertThat(path.equals(FilePath.parse(path.toString().replace("Aa", "BB"))))
                    .isEqualTo(!path.toString().contains("Aa"));
            assertThat(path.prefix(FilePath.parse(first).depth())).isEqualTo(FilePath.parse(first));
        }
    }
}
