package dev.cudafit;

import dev.cudafit.base.Platform;
import dev.cudafit.engine.Engine;
import dev.cudafit.finding.Diagnostic;
import dev.cudafit.finding.Findings;
import dev.cudafit.model.code.Skipped;
import dev.cudafit.model.container.ImageFacts;
import dev.cudafit.model.machine.Machine;
import dev.cudafit.predict.driver.ContainerStart;
import dev.cudafit.predict.driver.TargetMachine;
import dev.cudafit.read.files.FactCache;
import dev.cudafit.read.files.Scanner;
import dev.cudafit.read.image.ImageContents;
import dev.cudafit.read.image.StoredImage;
import dev.cudafit.result.UnreadableFile;
import dev.cudafit.result.Verdict;
import dev.cudafit.scenario.Scenario;
import dev.cudafit.task.check.CheckOptions;
import dev.cudafit.task.check.FileScenarios;
import dev.cudafit.task.check.ImageWorkload;
import dev.cudafit.task.check.LockFiles;
import dev.cudafit.task.check.Scenarios;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Makes the scenario of an image on any number of hosts. Its layers are read once for each platform, and only if they could change the answer. */
final class ImageScenarios implements Scenarios {
    private final StoredImage image;
    private final CheckOptions options;
    private final Scanner scanner;
    private final FactCache cache;
    private final Map<Platform.Cpu, StoredImage.Variant> variants = new EnumMap<>(Platform.Cpu.class);
    private final Map<String, Opened> opened = new LinkedHashMap<>();
    private boolean failsEverywhere;

    private record Opened(ImageFacts facts, Machine machine, FileScenarios files, ImageWorkload workload) {}

    ImageScenarios(StoredImage image, CheckOptions options, Scanner scanner, Map<String, String> environment) {
        this.image = image;
        this.options = options;
        this.cache = FactCache.of(environment);
        // An image's loading is always judged, which takes the symbols of the natives in its jars.
        this.scanner = scanner.withSymbols();
    }

    @Override
    public void expect(Stream<TargetMachine> targets) {
        Map<String, Diagnostic> failures = new LinkedHashMap<>();
        boolean mayRunSomewhere = false;
        boolean hasLayersToRead = false;
        for (Iterator<TargetMachine> hosts = targets.iterator(); hosts.hasNext(); ) {
            TargetMachine host = hosts.next();
            Findings found = Engine.STANDARD.judge(ofConfiguration(host)).findings();
            found.all().stream()
                    .filter(finding -> finding.verdict() == Verdict.INCOMPATIBLE)
                    .forEach(finding -> failures.putIfAbsent(finding.summary(), finding));
            mayRunSomewhere |= found.verdict() != Verdict.INCOMPATIBLE;
            hasLayersToRead |= suitsProcessor(host) && !variantFor(host).isCached();
        }
        failsEverywhere =
                !mayRunSomewhere && image.isRemote() && !options.containers().readsAllLayers();
        if (!failsEverywhere && hasLayersToRead) {
            failures.values().forEach(options.containers().early());
        }
    }

    @Override
    public Scenario on(TargetMachine host) {
        return on(host, FileScenarios::on);
    }

    @Override
    public Scenario withDamageOn(TargetMachine host) {
        return on(host, FileScenarios::withDamageOn);
    }

    @Override
    public List<UnreadableFile> unreadable() {
        return opened.values().stream()
                .flatMap(one -> one.files().unreadable().stream())
                .distinct()
                .toList();
    }

    private Scenario on(TargetMachine host, BiFunction<FileScenarios, TargetMachine, Scenario> ofFiles) {
        if (failsEverywhere || !suitsProcessor(host)) {
            return ofConfiguration(host);
        }
        StoredImage.Variant variant = variantFor(host);
        Opened read = opened.computeIfAbsent(variant.id(), any -> open(variant));
        return Scenario.of(
                inside -> read.workload().of(ofFiles.apply(read.files(), inside).workload()),
                ContainerStart.of(read.facts(), host, options.containers().mode())
                        .inside(read.machine()));
    }

    private StoredImage.Variant variantFor(TargetMachine host) {
        return variants.computeIfAbsent(host.platform().cpu(), image::variantFor);
    }

    /** A host whose platform is a guess is taken to be of the image's. */
    private boolean suitsProcessor(TargetMachine host) {
        Platform own = variantFor(host).config().platform();
        return own.canRunCuda()
                && (own.cpu() == host.platform().cpu() || !host.driver().isPlatformCertain());
    }

    private Opened open(StoredImage.Variant variant) {
        ImageContents contents = new ImageContents(image.name(), variant, options.usage(), cache, scanner.progress());
        return new Opened(
                contents.facts(variant.config()),
                contents.image().machine(),
                new FileScenarios(
                        contents.environments(),
                        new LockFiles(List.of()),
                        options,
                        platform -> contents.scan(scanner),
                        contents.image().libraries(scanner)),
                new ImageWorkload(
                        image.name(),
                        options.usage(),
                        contents.start().absent(),
                        contents.start().changesLoader(),
                        contents.start().changesDriver(),
                        contents.start().hasOwnLoader()));
    }

    private Scenario ofConfiguration(TargetMachine host) {
        ImageFacts facts = ImageFacts.of(image.name(), variantFor(host).config());
        List<Skipped> layers = suitsProcessor(host)
                ? List.of(new Skipped(
                        image.name(),
                        image.name(),
                        Skipped.Kind.LAYERS,
                        "its layers were not fetched, since it would not start"))
                : List.of();
        Scenarios none = Examination.ofNoFiles(List.of(), CheckOptions.USUAL, scanner);
        return Scenario.of(
                inside -> none.on(inside).workload().lacking(layers),
                ContainerStart.of(facts, host, options.containers().mode())
                        .inside(new Platform(Platform.Os.LINUX, host.platform().cpu())));
    }
}
