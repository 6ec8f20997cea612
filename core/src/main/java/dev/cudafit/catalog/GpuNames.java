package dev.cudafit.catalog;

import static java.util.Comparator.comparingInt;

import dev.cudafit.base.Capability;
import dev.cudafit.base.Gpu;
import dev.cudafit.base.Memo;
import dev.cudafit.base.Words;
import dev.cudafit.result.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a GPU's name or compute capability as people and tools write it. */
public final class GpuNames {
    private static final Pattern CAPABILITY =
            Pattern.compile("(?:(?:sm|compute|cc)[-_ ]?)?(1\\d|[2-9])[.,]?(\\d)[af]?");
    private static final List<String> BRANDS = List.of("nvidia", "geforce", "tesla", "jetson");

    /** Brands, editions that share their model's capability, and the UUID that nvidia-smi -L adds. */
    private static final Pattern NOISE = Pattern.compile(
            String.join("|", BRANDS) + "|\\(uuid:.*|(super|nvl|sxm\\d?|pcie|laptop|mobile|\\bgpu|\\b\\d{1,3} ?gb)\\b");

    /** How many there are: 8xH100, 2 x 4090, H100x8. */
    private static final Pattern COUNT = Pattern.compile("^\\d{1,3} ?[x×*] ?|(?:(?<=\\d[a-z]?)| )[x×*] ?\\d{1,2}$");

    /** An Apple M4 is no Tesla M4. */
    private static final Set<String> OTHER_MAKERS = Set.of("apple", "amd", "radeon", "intel");

    private static final Pattern SERIES = Pattern.compile("^(?:rtx|gtx)(?=a?\\d)|^quadro(?=[kmp]\\d)");
    private static final Pattern CAPABILITY_IN_NAME =
            Pattern.compile("(?<![\\w.])(sm_\\d+[af]?|\\d{1,2}\\.\\d)(?![\\w.])");

    /** What nvidia-smi's CSV has beside a name: a driver release, a reading, a UUID or a PCI address. */
    private static final Pattern OTHER_COLUMN = Pattern.compile(
            "\\d{3}(\\.\\d{2,3})+|[\\d.]+ ?([mg]i?b|w|%)|\\d{5,6}|\\[n/a]|gpu-[\\p{XDigit}-]+|\\p{XDigit}+:[\\p{XDigit}:.]+");

    private static final Pattern HEADER_OR_INDEX =
            Pattern.compile("(?im)^ *((index|name)(,.*)?$|\\d{1,2}, (?=nvidia|tesla|quadro|geforce|grid))");

    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^a-z0-9]+");
    private static final List<Model> MODELS = new ArrayList<>();
    private static final Map<Capability, List<String>> NAMES = new HashMap<>();
    private static final Set<String> WITH_ARM_HOST = new HashSet<>();

    static {
        for (Table.Row row : Table.read("gpus")) {
            String name = row.get("name");
            Gpu gpu = new Gpu(
                    Optional.of(name),
                    Capability.parse(row.get("capability")),
                    row.constant("market", Gpu.Market.class));
            NAMES.computeIfAbsent(gpu.capability(), any -> new ArrayList<>()).add(name);
            row.find("host").ifPresent(any -> WITH_ARM_HOST.add(name));
            MODELS.add(new Model(gpu, keyOf(name)));
            row.words("also").forEach(alias -> MODELS.add(new Model(gpu, alias)));
        }
    }

    private static final Memo<Optional<Gpu>> FOUND = new Memo<>(GpuNames::search);

    private GpuNames() {}

    /** A GPU and one spelling of it, without brand, spaces or case. */
    private record Model(Gpu gpu, String key) {
        /** People drop the series: "4090", "A6000". */
        String shortKey() {
            return SERIES.matcher(key).replaceFirst("");
        }
    }

    /** Each model's usual name. */
    public static List<String> all() {
        return MODELS.stream()
                .flatMap(model -> model.gpu().name().stream())
                .distinct()
                .toList();
    }

    /** One GPU, several with commas between them, or rows of nvidia-smi's CSV. No part is dropped unless it is such a column. */
    public static List<Gpu> parseAll(String typed) {
        if (capabilityOf(typed).isPresent()) {
            return List.of(parse(typed));
        }
        List<Gpu> gpus = Stream.of(HEADER_OR_INDEX.matcher(typed).replaceAll("").split("[,;\\n]", -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty()
                        && !OTHER_COLUMN.matcher(Typed.clean(part)).matches())
                .map(GpuNames::parse)
                .toList();
        return gpus.isEmpty() ? List.of(parse(typed)) : gpus;
    }

    /** Accepts {@code h100}, {@code NVIDIA H100 80GB HBM3}, {@code 8xH100}, {@code g5.xlarge}, {@code sm_90}, 9.0 and 90. */
    public static Gpu parse(String typed) {
        return tryParse(typed).orElseThrow(() -> unknown(typed));
    }

    private static Optional<Gpu> tryParse(String typed) {
        return capabilityOf(typed)
                .map(Gpu::of)
                .or(() -> find(typed)
                        .filter(gpu -> CAPABILITY_IN_NAME
                                .matcher(Typed.clean(typed))
                                .results()
                                .flatMap(match -> capabilityOf(match.group()).stream())
                                .allMatch(gpu.capability()::equals)));
    }

    /** Reads 9.0, 90 or sm_90. */
    public static Optional<Capability> capabilityOf(String typed) {
        Matcher capability = CAPABILITY.matcher(Typed.clean(typed));
        return capability.matches()
                ? Optional.of(
                        new Capability(Integer.parseInt(capability.group(1)), Integer.parseInt(capability.group(2))))
                : Optional.empty();
    }

    /** The GPU with whose name, after any brand, a text begins. */
    public static Optional<Gpu> atStartOf(String text) {
        List<String> words = words(text).stream().dropWhile("0"::equals).toList();
        return longestIn(words)
                .filter(model ->
                        letters(words).startsWith(model.key()) || letters(words).startsWith("quadro" + model.key()))
                .map(Model::gpu);
    }

    /** Empty for text that names no GPU, or two different ones. */
    public static Optional<Gpu> find(String name) {
        return FOUND.of(name);
    }

    private static Optional<Gpu> search(String name) {
        Optional<CloudInstance> instance = instanceOf(name);
        if (instance.isPresent()) {
            return instance.get().gpu().flatMap(GpuNames::search);
        }
        List<String> words = words(name);
        if (words.isEmpty() || OTHER_MAKERS.contains(words.get(0))) {
            return Optional.empty();
        }
        Optional<Model> best = longestIn(words);
        boolean namesAnother = best.flatMap(model -> longestIn(words.stream()
                                .filter(word -> !model.key().contains(word))
                                .toList())
                        .filter(other ->
                                !other.gpu().capability().equals(model.gpu().capability())))
                .isPresent();
        return best.filter(any -> !namesAnother).map(Model::gpu);
    }

    /** Matches whole words, the longest name first, so that A10 is not A100, nor GTX 960 a GTX 960M. */
    private static Optional<Model> longestIn(List<String> words) {
        Set<String> runs = new HashSet<>();
        for (int from = 0; from < words.size(); from++) {
            for (int to = from + 1; to <= Math.min(words.size(), from + 6); to++) {
                runs.add(letters(words.subList(from, to)));
            }
        }
        return MODELS.stream()
                .filter(model -> runs.contains(model.key()))
                .max(comparingInt(model -> model.key().length()))
                .or(() -> MODELS.stream()
                        .filter(model -> model.shortKey().equals(letters(words)))
                        .findFirst());
    }

    /** The GPU's own name; or, if the catalog lacks that, every name of its capability. */
    static List<String> modelsOf(Gpu gpu) {
        List<String> alike = NAMES.getOrDefault(gpu.capability(), List.of());
        return gpu.name().filter(alike::contains).map(List::of).orElse(alike);
    }

    /** Whether the GPU comes only with an Arm processor. */
    public static boolean hasArmHost(Gpu gpu) {
        return gpu.name().filter(WITH_ARM_HOST::contains).isPresent();
    }

    static boolean allHaveArmHost(Capability capability) {
        return WITH_ARM_HOST.containsAll(modelsOf(Gpu.of(capability)));
    }

    /** What {@link #words} makes of one of the catalog's own names. Their spelling is plain, and its patterns would take 10 ms for all. */
    private static String keyOf(String name) {
        StringBuilder key = new StringBuilder();
        for (String word : name.toLowerCase(Locale.ROOT).replace('-', ' ').split(" ", -1)) {
            key.append(BRANDS.contains(word) ? "" : word);
        }
        return key.toString();
    }

    private static List<String> words(String name) {
        return Arrays.stream(
                        BETWEEN_WORDS.split(NOISE.matcher(withoutCount(name)).replaceAll(" ")))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static String withoutCount(String name) {
        return COUNT.matcher(Typed.clean(name)).replaceAll("");
    }

    private static Optional<CloudInstance> instanceOf(String name) {
        return CloudInstance.of(Typed.clean(name));
    }

    private static String letters(List<String> words) {
        return String.join("", words);
    }

    private static BadInputException unknown(String typed) {
        Optional<CloudInstance> instance = instanceOf(typed);
        if (instance.isPresent()) {
            return new BadInputException("cudafit knows no NVIDIA GPU of the "
                    + instance.get().cloud() + " instance type '" + typed + "'. If it has one, give the GPU's name");
        }
        // A name with another number is another GPU, and following it would give a wrong verdict.
        List<String> keys = MODELS.stream().map(Model::key).toList();
        String suggestion = Words.nearest(
                        letters(words(typed)),
                        keys.stream()
                                .filter(key -> key.replaceAll("\\D", "").equals(typed.replaceAll("\\D", "")))
                                .toList())
                .flatMap(key -> MODELS.get(keys.indexOf(key)).gpu().name())
                .map(name -> " (the nearest name is " + name + ")")
                .orElse("");
        return new BadInputException(
                "cudafit does not know the GPU '" + typed + "'" + suggestion
                        + ". Repeat --gpu for several, or give its compute capability, such as 8.6: nvidia-smi --query-gpu=compute_cap --format=csv");
    }
}
