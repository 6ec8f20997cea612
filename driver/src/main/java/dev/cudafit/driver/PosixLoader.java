package dev.cudafit.driver;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;

/** dlopen. The JDK's own way binds lazily, so a missing symbol would end the JVM at its first call. */
@SuppressWarnings("restricted")
final class PosixLoader implements SystemLoader {
    private static final int RTLD_NOW = 2;
    private static final MethodHandle DLOPEN = function("dlopen", ValueLayout.ADDRESS, ValueLayout.JAVA_INT);
    private static final MethodHandle DLERROR = function("dlerror");

    @Override
    public MemorySegment open(Path library) {
        try (Arena arena = Arena.ofConfined()) {
            // The first call of a handle may link JDK code, which would clear the message; so it is made beforehand.
            SystemLoader.call(DLERROR);
            MemorySegment handle = SystemLoader.call(DLOPEN, arena.allocateFrom(library.toString()), RTLD_NOW);
            if (handle.address() == 0) {
                MemorySegment message = SystemLoader.call(DLERROR);
                throw new UnsatisfiedLinkError(
                        message.address() == 0
                                ? "dlopen gave no reason"
                                : message.reinterpret(Long.MAX_VALUE).getString(0));
            }
            return handle;
        }
    }

    @Override
    public MemorySegment symbol(MemorySegment library, String name) {
        try (Arena arena = Arena.ofConfined()) {
            return SystemLoader.call(Later.DLSYM, library, arena.allocateFrom(name));
        }
    }

    private static MethodHandle function(String name, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().find(name).orElseThrow(),
                FunctionDescriptor.of(ValueLayout.ADDRESS, parameters));
    }

    /** Each handle takes milliseconds to make, and many callers never look a symbol up. */
    private static final class Later {
        static final MethodHandle DLSYM = function("dlsym", ValueLayout.ADDRESS, ValueLayout.ADDRESS);
    }
}
