package dev.cudafit.examples;

import dev.cudafit.runtime.LoadedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Calls a library's functions that return a status. A real binding would keep its method handles. */
record Functions(LoadedLibrary library, Arena arena) {
    @SuppressWarnings("restricted")
    void call(String name, Object... arguments) {
        List<Object> values = Stream.of(arguments).map(this::toNative).toList();
        MemoryLayout[] layouts = values.stream()
                .map(value -> value instanceof Integer
                        ? ValueLayout.JAVA_INT
                        : value instanceof Long ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS)
                .toArray(MemoryLayout[]::new);
        MemorySegment function =
                library.as(SymbolLookup.class).orElseThrow().find(name).orElseThrow();
        Object status;
        try {
            status = Linker.nativeLinker()
                    .downcallHandle(function, FunctionDescriptor.of(ValueLayout.JAVA_INT, layouts))
                    .invokeWithArguments(values);
        } catch (Throwable e) {
            throw new IllegalStateException(name, e);
        }
        if (!status.equals(0)) {
            throw new IllegalStateException(name + " gave status " + status);
        }
    }

    /** What a call writes through a pointer: a handle or a size. */
    MemorySegment result(Consumer<MemorySegment> call) {
        MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
        call.accept(out);
        return out.get(ValueLayout.ADDRESS, 0);
    }

    private Object toNative(Object value) {
        if (value instanceof List<?> strings) {
            MemorySegment array = arena.allocate(ValueLayout.ADDRESS, strings.size());
            for (int i = 0; i < strings.size(); i++) {
                array.setAtIndex(ValueLayout.ADDRESS, i, arena.allocateFrom(String.valueOf(strings.get(i))));
            }
            return array;
        }
        return value instanceof String text ? arena.allocateFrom(text) : value;
    }
}
