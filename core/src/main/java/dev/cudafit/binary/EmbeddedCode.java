package dev.cudafit.binary;

import static java.util.Comparator.comparingLong;

import dev.cudafit.facts.Container;
import dev.cudafit.facts.Tally;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.Optional;

/** Scans a whole file for fatbins, cubins and PTX outside the fatbin sections. cuFFT keeps nearly all its code there. */
final class EmbeddedCode {
    private static final String[] SIGNATURES = {
        Fatbin.SIGNATURE, Cubin.OLD_SIGNATURE, Cubin.NEW_SIGNATURE, Ptx.SIGNATURE
    };

    private final Tallies found = new Tallies();
    private int fatbins;
    private int falseStarts;

    private EmbeddedCode() {}

    static List<Tally> scan(Bytes file, HostCode host) throws IOException {
        EmbeddedCode scanner = new EmbeddedCode();
        List<Bytes> skipped = FatbinSections.of(host).stream()
                .map(HostCode.Section::bytes)
                .sorted(comparingLong(section -> section.offsetIn(file)))
                .toList();
        long at = 0;
        for (Bytes section : skipped) {
            long start = section.offsetIn(file);
            scanner.scan(file.slice(at, Math.max(0, start - at), "the file"));
            at = Math.max(at, start + section.size());
        }
        scanner.scan(file.from(at, "the file"));
        return scanner.found.toList();
    }

    private void scan(Bytes region) throws IOException {
        Search search = new Search(region, SIGNATURES);
        Optional<Search.Hit> hit = search.next(0);
        while (hit.isPresent()) {
            long offset = hit.get().offset();
            hit = search.next(offset
                    + take(region.from(offset, "the file"), SIGNATURES[hit.get().needle()]));
        }
    }

    /** Returns how many bytes to pass over. */
    private long take(Bytes candidate, String signature) throws IOException {
        if (signature.equals(Ptx.SIGNATURE)) {
            Optional<Container> ptx = Ptx.embedded(candidate);
            if (ptx.isPresent()) {
                found.add(ptx.get());
            }
            return Ptx.SIGNATURE.length();
        }
        Fatbin code;
        try {
            if (signature.equals(Fatbin.SIGNATURE)) {
                code = Fatbin.read(candidate, fatbins++);
            } else {
                Cubin cubin = Cubin.read(candidate);
                code = new Fatbin(cubin.asContainer(), cubin.size());
            }
        } catch (MalformedException | IndexOutOfBoundsException | BufferUnderflowException e) {
            // Any code that reads or writes these formats holds their magic numbers.
            if (++falseStarts > Limits.FALSE_STARTS) {
                throw MalformedException.corrupt("it has more than " + Limits.FALSE_STARTS + " broken fatbins");
            }
            return 1;
        }
        found.add(code.container());
        return Math.max(1, code.size());
    }
}
