package dev.cudafit.catalog;

import java.text.Normalizer;
import java.util.Locale;

/** Evens out what typing and pasting do to a value. */
final class Typed {
    private Typed() {}

    /** Lower case, with plain digits and spaces, and without trade marks, invisible characters or quotes. */
    static String clean(String typed) {
        return Normalizer.normalize(typed.replaceAll("[®™\"'‘’“”\\p{Cf}]", ""), Normalizer.Form.NFKC)
                .strip()
                .toLowerCase(Locale.ROOT);
    }
}
