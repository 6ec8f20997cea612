package dev.cudafit.binary;

import java.io.IOException;

/** A file is not what it claims to be. The message completes a sentence that begins with the file's name. */
public final class MalformedException extends IOException {
    public MalformedException(String reason) {
        super(reason);
    }

    static MalformedException corrupt(String what) {
        return new MalformedException("corrupt: " + what);
    }
}
