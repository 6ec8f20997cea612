package dev.cudafit.scan;

import dev.cudafit.binary.Bytes;
import dev.cudafit.binary.Format;
import dev.cudafit.binary.MalformedException;
import java.io.IOException;
import java.util.regex.Pattern;

/** What a file's name promises. The contents decide the format; the name decides whether other contents are a fault. */
final class FileNames {
    private static final Pattern ARCHIVE = Pattern.compile("(?is).*\\.(jar|war|ear|whl|zip)");
    private static final Pattern CODE =
            Pattern.compile("(?is).*\\.(so(\\.\\d+){0,5}|dll|pyd|cubin|fatbin|ptx|jar|whl)");
    private static final Pattern ALSO_CODE_IF_NAMED = Pattern.compile("(?is).*\\.(a|lib|o|obj|exe)");

    private FileNames() {}

    static boolean promisesCode(String name) {
        return CODE.matcher(name).matches();
    }

    static Format formatOf(String name, Bytes head, boolean wasNamed) throws IOException {
        Format format = Format.of(head);
        boolean isText = format == Format.TEXT || format == Format.SCRIPT;
        // An executable Spring Boot jar begins with a shell script, and a failed download with a web page.
        if (isText && ARCHIVE.matcher(name).matches() && (wasNamed || format == Format.SCRIPT)) {
            return Format.ZIP;
        }
        // Inside a folder, text named .so is a linker script or an archived link.
        if (isText
                && wasNamed
                && (promisesCode(name) || ALSO_CODE_IF_NAMED.matcher(name).matches())) {
            throw new MalformedException("it holds text that is not what its name promises, such as a linker script,"
                    + " a Git LFS pointer or the cut beginning of a file");
        }
        if (format == Format.ZIP && name.endsWith(".conda")) {
            throw new MalformedException("a conda package, whose contents cudafit cannot unpack; install it first");
        }
        // Two bytes are too weak a sign for a file that nobody named.
        boolean isChance = format == Format.PE && !wasNamed && !name.matches("(?is).*\\.(dll|exe|pyd|node)");
        return isChance ? Format.UNRECOGNISED : format;
    }
}
