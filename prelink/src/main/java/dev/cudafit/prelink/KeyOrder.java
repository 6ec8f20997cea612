package dev.cudafit.prelink;

import java.util.Comparator;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/**
 * Stands in for the comparators that the JDK makes of serializable lambdas, which no class archive holds. {@link ComparatorCalls}
 * copies it among the rewritten classes, so it must stay one class that needs only the JDK. Each method takes what the JDK's of that
 * name does, the receiver first.
 */
@SuppressWarnings("unchecked") // The factories fix the types of the two parts.
public final class KeyOrder<T> implements Comparator<T> {
    private static final int BY_KEY = 0;
    private static final int BY_INT = 1;
    private static final int BY_LONG = 2;
    private static final int IN_TURN = 3;
    private static final int BY_ENTRY_KEY = 4;
    private static final int BY_ENTRY_VALUE = 5;

    private final int kind;
    private final Object first;
    private final Comparator<Object> order;

    private KeyOrder(int kind, Object first, Comparator<?> order) {
        this.kind = kind;
        this.first = first;
        this.order = (Comparator<Object>) order;
    }

    public static Comparator<?> comparing(Function<?, ?> key) {
        return comparing(key, natural());
    }

    public static Comparator<?> comparing(Function<?, ?> key, Comparator<?> order) {
        return new KeyOrder<>(BY_KEY, key, order);
    }

    public static Comparator<?> comparingInt(ToIntFunction<?> key) {
        return new KeyOrder<>(BY_INT, key, natural());
    }

    public static Comparator<?> comparingLong(ToLongFunction<?> key) {
        return new KeyOrder<>(BY_LONG, key, natural());
    }

    public static Comparator<?> comparingByKey() {
        return new KeyOrder<>(BY_ENTRY_KEY, "", natural());
    }

    public static Comparator<?> comparingByValue() {
        return comparingByValue(natural());
    }

    public static Comparator<?> comparingByValue(Comparator<?> order) {
        return new KeyOrder<>(BY_ENTRY_VALUE, "", order);
    }

    public static Comparator<?> thenComparing(Comparator<?> first, Comparator<?> next) {
        return new KeyOrder<>(IN_TURN, first, next);
    }

    public static Comparator<?> thenComparing(Comparator<?> first, Function<?, ?> key) {
        return thenComparing(first, comparing(key));
    }

    public static Comparator<?> thenComparing(Comparator<?> first, Function<?, ?> key, Comparator<?> order) {
        return thenComparing(first, comparing(key, order));
    }

    public static Comparator<?> thenComparingInt(Comparator<?> first, ToIntFunction<?> key) {
        return thenComparing(first, comparingInt(key));
    }

    private static Comparator<?> natural() {
        return Comparator.<String>naturalOrder();
    }

    @Override
    public int compare(T one, T other) {
        return switch (kind) {
            case BY_KEY -> order.compare(((Function<T, ?>) first).apply(one), ((Function<T, ?>) first).apply(other));
            case BY_INT ->
                Integer.compare(
                        ((ToIntFunction<T>) first).applyAsInt(one), ((ToIntFunction<T>) first).applyAsInt(other));
            case BY_LONG ->
                Long.compare(
                        ((ToLongFunction<T>) first).applyAsLong(one), ((ToLongFunction<T>) first).applyAsLong(other));
            case BY_ENTRY_KEY -> order.compare(((Map.Entry<?, ?>) one).getKey(), ((Map.Entry<?, ?>) other).getKey());
            case BY_ENTRY_VALUE ->
                order.compare(((Map.Entry<?, ?>) one).getValue(), ((Map.Entry<?, ?>) other).getValue());
            default -> {
                int result = ((Comparator<T>) first).compare(one, other);
                yield result != 0 ? result : order.compare(one, other);
            }
        };
    }
}
