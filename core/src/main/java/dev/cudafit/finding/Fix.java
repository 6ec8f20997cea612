package dev.cudafit.finding;

import dev.cudafit.result.Action;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A way to mend a finding.
 *
 * @param words its text, without the rider
 * @param changes what it does to the model, in order; none if that is not known
 */
public record Fix(
        String words,
        Optional<Rider> rider,
        Optional<String> command,
        Map<String, Optional<String>> environment,
        List<Change> changes,
        Standing standing)
        implements Action {
    /** An end of the text that does not hold everywhere, so that a fix for an image is worded from it and not from the English. */
    public sealed interface Rider {
        /** The libraries are installed where only cudafit finds them. */
        record NeedsExec() implements Rider {
            @Override
            public String toString() {
                return ", and start the program with cudafit exec";
            }
        }

        /** What carries out the advice, if the machine is of that family. */
        record OnDebian(String command) implements Rider {
            @Override
            public String toString() {
                return "; on Debian and Ubuntu: " + command;
            }
        }
    }

    /** When a fix is offered. One that was tried and failed never is. */
    public enum Standing {
        /** Also if it cannot be tried. */
        PROPOSED,
        /** Only if it is tried, and its finding goes. */
        GUESS,
        /** Only if no other was tried and works. */
        FALLBACK,
        /** It is tried, but on facts that are not sure, so it is never said to work. */
        UNVERIFIABLE,
        /** It was tried, and works. */
        VERIFIED
    }

    /** With no changes, it is advice that cannot be tried. */
    public static Fix of(String text, Change... changes) {
        return new Fix(text, Optional.empty(), Optional.empty(), Map.of(), List.of(changes), Standing.PROPOSED);
    }

    /** A command whose effect cannot be modelled. */
    public static Fix running(String command) {
        return of(command).withCommand(command);
    }

    public Fix withCommand(String line) {
        return new Fix(words, rider, Optional.of(line), environment, changes, standing);
    }

    /** In the place of all its text. */
    public Fix withText(String text) {
        return new Fix(text, Optional.empty(), command, environment, changes, standing);
    }

    public Fix with(Rider end) {
        return new Fix(words, Optional.of(end), command, environment, changes, standing);
    }

    @Override
    public String text() {
        return rider.map(end -> words + end).orElse(words);
    }

    /** For a fix whose changes would hide the finding from the model whether or not they mend it. */
    public Fix untriable() {
        return new Fix(words, rider, command, environment, List.of(), standing);
    }

    public Fix as(Standing other) {
        return new Fix(words, rider, command, environment, changes, other);
    }

    /** After a trial that it passed. */
    public Fix asWorking() {
        return standing == Standing.UNVERIFIABLE ? this : as(Standing.VERIFIED);
    }

    public boolean installsBuilds() {
        return changes.stream().anyMatch(Change.InstallBuilds.class::isInstance);
    }

    @Override
    public boolean verified() {
        return standing == Standing.VERIFIED;
    }
}
