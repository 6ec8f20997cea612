package dev.cudafit.driver;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** The operating system's own functions for libraries. */
interface SystemLoader {
    /** Throws {@link UnsatisfiedLinkError} with the system's reason. */
    MemorySegment open(Path library);

    /** The null address if there is no such symbol. */
    MemorySegment symbol(MemorySegment library, String name);

    /** A native call throws nothing but what the JVM itself may. */
    static MemorySegment call(MethodHandle function, Object... arguments) {
        try {
            return (MemorySegment) function.invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
