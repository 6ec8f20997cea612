package dev.cudafit.read.files;

import dev.cudafit.read.binary.Bytes;
import dev.cudafit.read.binary.Format;
import dev.cudafit.read.binary.MalformedException;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a file's name promises. The contents decide the format; the name decides whether other contents are a fault. */
public final class FileNames {
    private static final Pattern ZIP = Pattern.compile("(?is)(jar|war|ear|whl|zip|conda)");
    private static final Pattern JAR = Pattern.compile("(?i)[jwe]ar");
    private static final Pattern OTHER_ARCHIVE =
            Pattern.compile("(?is)(tar(\\.\\w+)?|t[gx]z|tbz2?|tzst|deb|rpm|7z|rar|cab|iso|msi|sqsh|squashfs|cpio)");
    private static final Pattern COMPRESSED = Pattern.compile("(?i)\\.(gz|xz|zst|bz2|lz4|lzma|lz|br|z)$");
    private static final Pattern CODE = Pattern.compile(
            "(?is)(so(\\.\\d+){0,5}|dll|pyd|cubin|fatbin|ptx|jar|whl)(\\.(gz|xz|zst|bz2|lz4|lzma|lz|br|z))?");
    private static final Pattern SOURCE =
            Pattern.compile("(?is)(py|ipynb|cuh?|c|cc|cpp|java|scala|kt|groovy|jl|r|js|sh|bat|ps1)");

    private static final Pattern PYTHON_OR_HEADER = Pattern.compile("py[ci]?|h|hpp|cuh");
    private static final Pattern SHELL_SCRIPT = Pattern.compile("(?i)sh|bash|shar|run");

    /** A linker script, or a link that an archiver stored as the name of its target. */
    private static final Pattern STANDS_FOR_LIBRARY =
            Pattern.compile("(?s).*\\b(INPUT|GROUP)\\s*\\(.*|\\S+\\.so[.\\d]*\\s*");

    private static final Pattern ALSO_CODE_IF_NAMED = Pattern.compile("(?is)(a|lib|o|obj|exe)");

    /** Documents, tables, pictures, saved models and manual pages. In tool-1.2.gz the digit ends a version, and is no section. */
    private static final Pattern DATA = Pattern.compile(
            "(?is)(txt|md|rst|html?|css|js|pdf|ps|info(-\\d+)?|(?<!\\d\\.)[1-9][a-z]{0,4}|[ct]sv|jsonl?|xml|ya?ml|toml|log|arff"
                    + "|np[yz]|pkl|pickle|parquet|png|jpe?g|gif|svg|ico|[ot]tf|pcf|mo|cr?t|pem|conf|cfg|ini|h|hpp|pc|cmake)");

    /** A JDK's package links to its sources even if they are not installed. */
    private static final Pattern JAVA_SOURCES = Pattern.compile("(?s)(.*/)?src\\.zip");

    /** Where installed packages and jars keep the files that their programs only read. */
    private static final Pattern PACKAGE_DATA = Pattern.compile("(?s)(^|/)share/(doc|man|info)/"
            + "|(/(site|dist)-packages/|/lib/python\\d[\\d.]*/|\\.(whl|[jwe]ar)!/)(.*/)?"
            + "(tests?|test_?data|data|datasets|docs?|examples|samples|fixtures|zoneinfo)/");

    /** As an OCI layout and {@code docker save} name the layers of an image. */
    private static final Pattern IMAGE_LAYER =
            Pattern.compile("!?/(blobs/sha256/\\p{XDigit}{64}|\\p{XDigit}{64}(/layer\\.tar|\\.tar(\\.gz)?))$");

    private FileNames() {}

    /** Whether the pattern matches all that follows one of the dots in the last name of a path. */
    private static boolean ends(String path, Pattern extension) {
        Matcher matcher = extension.matcher(path).useTransparentBounds(true);
        for (int at = path.length() - 1; at >= 0 && path.charAt(at) != '/'; at--) {
            if (path.charAt(at) == '.' && matcher.region(at + 1, path.length()).matches()) {
                return true;
            }
        }
        return false;
    }

    static boolean promisesArchive(String name) {
        return ends(name, ZIP) || ends(name, OTHER_ARCHIVE);
    }

    public static boolean isJar(String name) {
        return ends(name, JAR);
    }

    static boolean isSource(String name) {
        return ends(name, SOURCE);
    }

    static boolean isPythonOrHeader(String name) {
        return ends(name, PYTHON_OR_HEADER);
    }

    static String withoutCompression(String name) {
        return COMPRESSED.matcher(name).replaceFirst("");
    }

    /** Whether the name says that the file holds no code, even if it is compressed. */
    static boolean promisesData(String name) {
        return !promisesCode(name) && !promisesArchive(name) && ends(withoutCompression(name), DATA);
    }

    /** Whether a file that cannot be looked into may be taken for data, by its name or its place in a package. */
    static boolean isData(String path) {
        return promisesData(path)
                || JAVA_SOURCES.matcher(slashed(path)).matches()
                || (!promisesCode(path) && PACKAGE_DATA.matcher(slashed(path)).find());
    }

    /** The container image of which the file is a layer. */
    static Optional<String> imageOf(String path) {
        Matcher layer = IMAGE_LAYER.matcher(slashed(path));
        return layer.find() ? Optional.of(path.substring(0, layer.start())) : Optional.empty();
    }

    static String slashed(String path) {
        return path.replace(File.separatorChar, '/');
    }

    static boolean promisesCode(String name) {
        return ends(name, CODE);
    }

    static Format formatOf(String name, Bytes head, boolean wasNamed) throws IOException {
        // Most files of an environment are sources, and whether they are text to the end decides nothing.
        boolean promisesNothing = !wasNamed && !promisesCode(name) && !promisesArchive(name);
        Format format = promisesNothing ? Format.atAGlance(head) : Format.of(head);
        // A shell needs no "#!", and an installer is text only at first.
        if ((format == Format.TEXT || format == Format.UNRECOGNISED)
                && ends(name, SHELL_SCRIPT)
                && head.peekText(0, 8).chars().allMatch(c -> (c >= ' ' && c < 0x7f) || c == '\n')) {
            return Format.SCRIPT;
        }
        if (promisesNothing && format != Format.PE) {
            return format;
        }
        boolean isText = format == Format.TEXT || format == Format.SCRIPT;
        // An executable Spring Boot jar begins with a shell script, and a failed download with a web page.
        if (isText && ends(name, ZIP)) {
            return Format.ZIP;
        }
        if (isText && belies(name, head, wasNamed)) {
            throw new MalformedException("it holds text that is not what its name promises, such as a linker script,"
                    + " a Git LFS pointer or the cut beginning of a file");
        }
        if (format == Format.TEXT && wasNamed && ends(name, SOURCE)) {
            return Format.SCRIPT;
        }
        // Some archives have no signature in their first bytes.
        if (format == Format.UNRECOGNISED
                && (ends(name, OTHER_ARCHIVE)
                        || (promisesCode(name) && COMPRESSED.matcher(name).find()))) {
            return Format.PACKED;
        }
        // Two bytes are too weak a sign for a file that nobody named.
        boolean isChance =
                !wasNamed && format == Format.PE && !promisesCode(name) && !name.matches("(?is).*\\.(exe|node)");
        return isChance ? Format.UNRECOGNISED : format;
    }

    /** Whether a file of this name should not be the text that it is. */
    private static boolean belies(String name, Bytes head, boolean wasNamed) throws IOException {
        return wasNamed
                ? promisesCode(name) || ends(name, ALSO_CODE_IF_NAMED)
                : promisesCode(name)
                        && !name.endsWith(".ptx")
                        && !STANDS_FOR_LIBRARY
                                .matcher(head.peekText(0, Format.HEAD_BYTES))
                                .matches();
    }
}
