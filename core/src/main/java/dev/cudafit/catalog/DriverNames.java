package dev.cudafit.catalog;

import dev.cudafit.model.CudaVersion;
import dev.cudafit.model.DriverRelease;
import dev.cudafit.model.Version;
import dev.cudafit.result.BadInputException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a driver release as people type it. */
public final class DriverNames {
    private static final Pattern TYPED = Pattern.compile(
            "(?:nvidia[- ]?)?(?:driver[- ]?)?(?:version:? ?)?(?:r|v|cuda[- ]?)?([\\d.]+?)(?:\\.x+)?(?:-open|-server)*");

    private DriverNames() {}

    /** Accepts 535, r535, 535.54.3, 537.13 and Device Manager's 31.0.15.3713; refuses a CUDA version. */
    public static DriverRelease parse(String typed) {
        Matcher matcher = TYPED.matcher(Typed.clean(typed));
        Version number = (matcher.matches() ? Version.tryParse(matcher.group(1)) : Optional.<Version>empty())
                .map(DriverNames::fromDeviceManager)
                .orElseThrow(() -> notADriver(typed));
        Optional<CudaVersion> cuda = number.part(0) < 30
                ? Optional.of(new CudaVersion(number.part(0), number.part(1)))
                : CudaVersion.unpack(number.part(0));
        if (cuda.isPresent()) {
            throw new BadInputException("'" + typed + "' is a CUDA version, not a driver release. "
                    + pairing(cuda.get()) + "; nvidia-smi shows the release as \"Driver Version\"");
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
    private static Version fromDeviceManager(Version number) {
        boolean matches = number.parts().size() == 4 && number.part(0) >= 20 && number.part(0) < 100;
        return matches ? Version.of(number.part(2) % 10 * 100 + number.part(3) / 100, number.part(3) % 100) : number;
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
