package dev.cudafit.catalog;

import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.DriverRelease;
import dev.cudafit.model.Platform;
import dev.cudafit.model.Version;
import dev.cudafit.result.BadInputException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a driver release as people type it. */
public final class DriverNames {
    private static final Pattern TYPED = Pattern.compile(
            "(?:nvidia[- ]?)?(?:driver[- ]?|cuda[- ]?)?(?:version:? ?)?[rv]?([\\d.]+?)(?:\\.x+)?(?:-open|-server|-\\d[\\w.~+]*)*");
    private static final int FIRST_JETSON = 32;

    private DriverNames() {}

    /** Accepts 535, r535, 535.54.3, 537.13 and Device Manager's 31.0.15.3713; refuses a CUDA version. */
    public static DriverRelease parse(String typed) {
        return parse(typed, "nvidia-smi shows the release as \"Driver Version\"");
    }

    public static DriverRelease parseCompat(String typed) {
        return parse(typed, "the release ends the name of libcuda in the compat folder");
    }

    /** Device Manager's form exists only on Windows. */
    public static Optional<Platform> platformOf(String typed) {
        return ofWindowsFile(number(typed)).map(any -> new Platform(Platform.Os.WINDOWS, Platform.Cpu.X86_64));
    }

    private static Version number(String typed) {
        Matcher matcher = TYPED.matcher(Typed.clean(typed));
        return (matcher.matches() ? Version.tryParse(matcher.group(1)) : Optional.<Version>empty())
                .orElseThrow(() -> notADriver(typed));
    }

    private static DriverRelease parse(String typed, String whereToLook) {
        Version number = ofWindowsFile(number(typed)).map(DriverRelease::number).orElseGet(() -> number(typed));
        if (number.part(0) >= FIRST_JETSON && number.part(0) < 50) {
            throw new BadInputException("'" + typed + "' is a release of Jetson Linux, not of the driver"
                    + JetsonReleases.cudaOf(number)
                            .flatMap(its -> Drivers.pairedWith(its)
                                    .map(branch -> ". It has CUDA " + its + ", so give " + branch))
                            .orElse(""));
        }
        Optional<CudaVersion> cuda = number.part(0) < 30
                ? Optional.of(new CudaVersion(number.part(0), number.part(1)))
                : CudaVersion.unpack(number.part(0));
        if (cuda.isPresent()) {
            throw new BadInputException("'" + typed + "' is a CUDA version, not a driver release. "
                    + pairing(cuda.get()) + "; " + whereToLook);
        }
        if (number.part(0) < 100 || number.part(0) > 1999 || number.parts().size() > 3) {
            throw notADriver(typed);
        }
        if (number.part(0) < Drivers.oldestBranch()) {
            throw new BadInputException("driver '" + typed + "' is older than " + Drivers.oldestBranch()
                    + ", the oldest branch that cudafit knows");
        }
        return new DriverRelease(number);
    }

    /** Windows shows 537.13 as 31.0.15.3713: the release is the last five digits. */
    public static Optional<DriverRelease> ofWindowsFile(Version number) {
        return Optional.of(number)
                .filter(any -> number.parts().size() == 4 && number.part(0) >= 20 && number.part(0) < 100)
                .map(any -> new DriverRelease(
                        Version.of(number.part(2) % 10 * 100 + number.part(3) / 100, number.part(3) % 100)));
    }

    private static String pairing(CudaVersion cuda) {
        return Drivers.pairedWith(cuda)
                .map(branch -> "CUDA " + cuda + " goes with driver " + branch)
                .orElse("cudafit knows no driver for CUDA " + cuda);
    }

    private static BadInputException notADriver(String typed) {
        return new BadInputException(
                "'" + typed + "' is not a driver release; give one such as 535, 535.104.05 or, on Windows, 537.13");
    }
}
