package dev.cudafit.cli;

import dev.cudafit.result.Verdict;

/** What the process ends with. */
final class ExitStatus {
    static final int PASS = 0;
    static final int FAIL = 1;
    static final int BAD_INPUT = 2;
    static final int UNKNOWN = 3;

    private ExitStatus() {}

    static int of(Verdict verdict, boolean isStrict) {
        return switch (verdict) {
            case COMPATIBLE -> PASS;
            case UNSUPPORTED -> isStrict ? FAIL : PASS;
            case UNKNOWN -> UNKNOWN;
            case INCOMPATIBLE -> FAIL;
        };
    }
}
