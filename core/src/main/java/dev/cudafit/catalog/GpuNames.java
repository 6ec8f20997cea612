package dev.cudafit.catalog;

import static java.util.Comparator.comparingInt;

import dev.cudafit.model.Capability;
import dev.cudafit.model.Gpu;
import dev.cudafit.model.Words;
import dev.cudafit.result.BadInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a GPU's name or compute capability as people and tools write it. */
public final class GpuNames {
    private static final Pattern CAPABILITY =
            Pattern.compile("(?:(?:sm|compute|cc)[-_ ]?)?(1\\d|[2-9])[.,]?(\\d)[af]?");
    private static final Pattern BRAND = Pattern.compile("nvidia|geforce|tesla|jetson");
    private static final Pattern SERIES = Pattern.compile("^(?:rtx|gtx)(?=a?\\d)|^quadro(?=[kmp]\\d)");
    private static final List<Model> MODELS = new ArrayList<>();

    static {
        for (Table.Row row : Table.read("gpus")) {
            String name = row.get("name");
            Gpu gpu = new Gpu(
                    Optional.of(name),
                    Capability.parse(row.get("capability")),
                    row.constant("market", Gpu.Market.class));
            boolean isArm = row.find("host").isPresent();
            MODELS.add(new Model(gpu, isArm, letters(words(name))));
            row.words("also").forEach(alias -> MODELS.add(new Model(gpu, isArm, alias)));
        }
    }

    private GpuNames() {}

    /** A GPU and one spelling of it, without brand, spaces or case. */
    private record Model(Gpu gpu, boolean isArm, String key) {
        /** People drop the series: "4090", "A6000". */
        String shortKey() {
            return SERIES.matcher(key).replaceFirst("");
        }
    }

    /** Accepts {@code h100}, {@code NVIDIA H100 80GB HBM3}, {@code rtx4090}, {@code sm_90}, 9.0 and 90. */
    public static Gpu parse(String typed) {
        Matcher capability = CAPABILITY.matcher(Typed.clean(typed));
        if (capability.matches()) {
            return Gpu.of(new Capability(Integer.parseInt(capability.group(1)), Integer.parseInt(capability.group(2))));
        }
        return find(typed).orElseThrow(() -> unknown(typed));
    }

    /** Matches whole words, the longest name first, so that A10 is not A100, nor GTX 960 a GTX 960M. */
    public static Optional<Gpu> find(String name) {
        List<String> words = words(name);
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
                        .findFirst())
                .map(Model::gpu);
    }

    /** Whether the GPU comes only with an Arm processor. */
    public static boolean hasArmHost(Gpu gpu) {
        return MODELS.stream()
                .anyMatch(model -> model.isArm() && model.gpu().name().equals(gpu.name()));
    }

    private static List<String> words(String name) {
        return Arrays.stream(BRAND.matcher(Typed.clean(name)).replaceAll(" ").split("[^a-z0-9]+"))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static String letters(List<String> words) {
        return String.join("", words);
    }

    private static BadInputException unknown(String typed) {
        List<String> keys = MODELS.stream().map(Model::key).toList();
        String suggestion = Words.nearest(letters(words(typed)), keys)
                .flatMap(key -> MODELS.get(keys.indexOf(key)).gpu().name())
                .map(name -> " (the nearest name is " + name + ")")
                .orElse("");
        return new BadInputException("cudafit does not know the GPU '" + typed + "'" + suggestion
                + ". Give its compute capability, such as 8.6: nvidia-smi --query-gpu=compute_cap --format=csv");
    }
}
