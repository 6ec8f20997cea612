package dev.cudafit.cli;

import dev.cudafit.Host;
import dev.cudafit.Pair;
import dev.cudafit.Scope;
import dev.cudafit.Search;
import dev.cudafit.result.Artifact;
import dev.cudafit.result.CudaComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.cli.Option;

final class PairCommand implements Command {
    private static final Option ARTIFACT =
            Flags.valued("artifact", "KIND", "A writes this and B reads it: ptx, cubin (or elf), ltoir or nvvm-ir.");
    private static final Option INCLUDE = Flags.valued(
            "include", "HEADER", "A toolkit header that the kernels include, such as cuda_fp8.h. Repeatable.");

    @Override
    public String usage() {
        return "pair A B";
    }

    @Override
    public String summary() {
        return "Judge two components together, by name (nvrtc, headers:cudart) or path.";
    }

    @Override
    public List<Option> options() {
        return Flags.judging(ARTIFACT, INCLUDE, Flags.CUDA);
    }

    @Override
    public int run(Invocation call) {
        Optional<Artifact> artifact = call.value(ARTIFACT).map(PairCommand::toArtifact);
        Host host = call.host();
        Scope scope = host.scope();
        List<CudaComponent> both = new ArrayList<>();
        for (String operand : call.operands(2, 2)) {
            if (Invocation.isPath(operand)) {
                both.add(scope.at(Invocation.toPath(operand)));
                continue;
            }
            if (both.size() == 1
                    && call.has(Flags.DRIVER)
                    && Set.of("driver", "cuda", "libcuda").contains(operand.toLowerCase(Locale.ROOT))) {
                continue;
            }
            Search search = scope.search(operand);
            if (search.found().isEmpty()) {
                return call.report(search.report(), false);
            }
            both.add(search.found().get());
        }
        Pair pair = both.size() == 1 ? Pair.withDriver(both.get(0)) : Pair.of(both.get(0), both.get(1));
        pair = artifact.map(pair::exchanging).orElse(pair);
        pair = call.value(Flags.CUDA).map(pair::withCuda).orElse(pair);
        for (String header : call.values(INCLUDE)) {
            pair = pair.including(header);
        }
        return call.report(host.check(pair), false);
    }

    private static Artifact toArtifact(String typed) {
        String key =
                typed.strip().toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "").replace("elf", "cubin");
        return Stream.of(Artifact.values())
                .filter(artifact -> artifact.key().replace("-", "").equals(key))
                .findFirst()
                .orElseThrow(() -> new UsageException(
                        "--artifact is '" + typed + "'; it must be ptx, cubin, elf, ltoir or nvvm-ir"));
    }
}
