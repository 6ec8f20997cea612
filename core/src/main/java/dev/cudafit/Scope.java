package dev.cudafit;

import dev.cudafit.catalog.ComponentId;
import dev.cudafit.catalog.Components;
import dev.cudafit.model.CudaRange;
import dev.cudafit.result.BadInputException;
import dev.cudafit.result.ComponentKind;
import dev.cudafit.result.ComponentNotFoundException;
import dev.cudafit.result.CudaComponent;
import dev.cudafit.rules.Sought;
import dev.cudafit.rules.Subject;
import dev.cudafit.search.Copy;
import dev.cudafit.search.Finder;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds components on a machine, without loading any. Names are case-insensitive; one that cudafit does not know gives
 * a {@link BadInputException}, which suggests the nearest. The methods that return a component throw
 * {@link ComponentNotFoundException} if there is none.
 */
public final class Scope {
    private final Subject subject;
    private final Finder finder;

    Scope(Subject subject, Finder finder) {
        this.subject = subject;
        this.finder = finder;
    }

    /**
     * Returns a scope that takes only components of these toolkits.
     *
     * @param range such as {@code "12"}, {@code "12.4"} or {@code ">=12.4,<13"}; also {@code ==}, {@code !=},
     *     {@code <=} and {@code >}
     */
    public Scope withCuda(String range) {
        CudaRange both =
                new CudaRange(Stream.concat(finder.range().bounds().stream(), CudaRange.of(range).bounds().stream())
                        .toList());
        return new Scope(subject, new Finder(finder.machine(), both, finder.pivot()));
    }

    /**
     * Finds {@code pivot}, and returns a scope that stays in its installation: its wheel set, conda prefix or toolkit.
     * Driver libraries belong to none, and are found as before.
     */
    public Scope around(String pivot) {
        return new Scope(
                subject,
                new Finder(
                        finder.machine(),
                        finder.range(),
                        Optional.of(require(Components.named(pivot, Optional.empty())))));
    }

    /** Finds a shared library or DLL, such as {@code nvrtc}. */
    public CudaComponent library(String name) {
        return require(ComponentKind.LIB, name);
    }

    /** Finds a folder of headers, such as {@code cudart}. */
    public CudaComponent headers(String name) {
        return require(ComponentKind.HEADERS, name);
    }

    /** Finds a static library, such as {@code cudadevrt}. */
    public CudaComponent staticLibrary(String name) {
        return require(ComponentKind.STATIC, name);
    }

    /** Finds a bitcode library, such as {@code device}. */
    public CudaComponent bitcode(String name) {
        return require(ComponentKind.BITCODE, name);
    }

    /** Finds a program, such as {@code nvcc}. */
    public CudaComponent binary(String name) {
        return require(ComponentKind.BINARY, name);
    }

    /** Searches for a component, and returns every candidate too. A miss is no exception. */
    public Search search(ComponentKind kind, String name) {
        return new Search(Sought.of(subject, finder, Components.named(name, Optional.of(kind))));
    }

    /** Like {@link #search(ComponentKind, String)}, for the first kind that has the name: a library if there is one. */
    public Search search(String name) {
        return new Search(Sought.of(subject, finder, Components.named(name, Optional.empty())));
    }

    private Copy require(ComponentKind kind, String name) {
        return require(Components.named(name, Optional.of(kind)));
    }

    private Copy require(ComponentId id) {
        return finder.first(id).orElseThrow(() -> {
            Report miss = new Search(Sought.of(subject, finder, id)).report();
            return new ComponentNotFoundException(miss.toText().strip(), miss.findings());
        });
    }
}
