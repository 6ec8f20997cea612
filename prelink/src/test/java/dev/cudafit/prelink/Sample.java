package dev.cudafit.prelink;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Has a lambda of each kind, and a record with each kind of field. What it returns is compared before and after the rewriting. */
public final class Sample implements Callable<List<Object>> {
    private record All(
            boolean flag,
            byte tiny,
            char letter,
            short small,
            int number,
            long large,
            float single,
            double real,
            String text) {}

    private record Empty() {}

    private interface Named {
        String name();

        default Optional<String> greeting() {
            return Optional.of("hello ").map(words -> words + name());
        }
    }

    private int calls;

    @Override
    public List<Object> call() {
        return Stream.of(references(), conversions(), captures(), records(), orders())
                .flatMap(List::stream)
                .toList();
    }

    private List<Object> references() {
        Named named = () -> "world";
        Supplier<Empty> constructor = Empty::new;
        IntFunction<String[]> array = String[]::new;
        UnaryOperator<String> unbound = String::strip;
        Supplier<Integer> bound = this::count;
        Function<List<String>, Integer> ofInterface = List::size;
        Supplier<List<String>> staticOfInterface = List::of;
        Supplier<String> serializable = (Supplier<String> & Serializable) () -> "left alone";
        return List.of(
                named.greeting(),
                constructor.get().toString(),
                array.apply(3).length,
                unbound.andThen(String::length).apply(" ab "),
                bound.get(),
                ofInterface.apply(staticOfInterface.get()),
                serializable.get(),
                Stream.of("bb", "a")
                        .sorted(Comparator.comparingInt(String::length))
                        .toList(),
                shared().equals(shared()));
    }

    private List<Object> conversions() {
        List<String> added = new ArrayList<>();
        Consumer<String> dropsResult = added::add;
        dropsResult.accept("kept");
        ToLongFunction<String> widens = String::length;
        BiFunction<Integer, Long, Long> unboxes = Long::sum;
        ToIntFunction<Character> ofCharacter = Integer::signum;
        ToIntFunction<Optional<Integer>> unboxesResult = Optional::orElseThrow;
        return List.of(
                added,
                widens.applyAsLong("abc"),
                unboxes.apply(1, 1L << 40),
                ofCharacter.applyAsInt('a'),
                unboxesResult.applyAsInt(Optional.of(7)));
    }

    private List<Object> captures() {
        long large = 1L << 40 | count();
        double real = count() / 4.0;
        boolean flag = count() > 0;
        char letter = (char) ('a' + count());
        byte tiny = (byte) -count();
        LongUnaryOperator wide = value -> value + large + count();
        Supplier<Supplier<String>> nested = () -> () -> large + " " + real + " " + flag + " " + letter + " " + tiny;
        return List.of(wide.applyAsLong(1), nested.get().get());
    }

    private static List<Object> records() {
        List<Object> values = new ArrayList<>(List.of(new Empty(), new Empty(), "other"));
        for (int changed = -2; changed < 9; changed++) {
            values.add(new All(
                    changed == 0,
                    (byte) (changed == 1 ? -1 : 1),
                    changed == 2 ? 'x' : 'y',
                    (short) (changed == 3 ? -1 : 1),
                    changed == 4 ? -1 : 1,
                    changed == 5 ? 1L << 40 : 0,
                    changed == 6 ? 0 : Float.NaN,
                    changed == 7 ? -0.0 : 0.0,
                    changed == 8 ? null : "text"));
        }
        List<Object> results = new ArrayList<>();
        for (Object one : values) {
            results.add(one.hashCode());
            values.forEach(other -> results.add(one.equals(other)));
        }
        return results;
    }

    private static List<Object> orders() {
        List<Map.Entry<String, Integer>> entries = List.of(
                Map.entry("bb", 2), Map.entry("a", 3), Map.entry("ab", 2), Map.entry("c", 1), Map.entry("ccc", -4));
        Comparator<Map.Entry<String, Integer>> byLength =
                Comparator.comparingInt(entry -> entry.getKey().length());
        return Stream.<Comparator<Map.Entry<String, Integer>>>of(
                        byLength,
                        Comparator.comparing(Map.Entry::getKey),
                        Comparator.comparing(Map.Entry::getKey, Comparator.reverseOrder()),
                        Comparator.comparingLong(entry -> (long) entry.getValue() << 40),
                        Map.Entry.comparingByKey(),
                        Map.Entry.comparingByValue(),
                        Map.Entry.comparingByValue(Comparator.reverseOrder()),
                        byLength.thenComparing(Map.Entry.comparingByValue()).reversed(),
                        byLength.thenComparing(Map.Entry::getKey),
                        byLength.thenComparing(Map.Entry::getKey, Comparator.reverseOrder()),
                        byLength.thenComparingInt(Map.Entry::getValue))
                .<Object>map(order -> entries.stream().sorted(order).toList())
                .toList();
    }

    private static Supplier<Optional<String>> shared() {
        return Optional::empty;
    }

    private int count() {
        return ++calls;
    }
}
