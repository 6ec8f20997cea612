package dev.cudafit;

import static dev.cudafit.testing.Checks.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cudafit.testing.Checks;
import dev.cudafit.testing.ElfFile;
import dev.cudafit.testing.Fixtures;
import dev.cudafit.testing.OnTree;
import dev.cudafit.testing.Tree;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The outcomes are those of Debian's glibc 2.36 and 2.41. */
class ExecutableStackTest extends OnTree {
    private static final String REFUSED = "incompatible executable-stack";

    @BeforeEach
    void addNewGlibc() {
        tree.healthy("580.178.04", "Tesla T4")
                .elf("/old/libold.so", ElfFile.library("libold.so").executableStack())
                .set("LD_LIBRARY_PATH", "/old");
        glibc("GLIBC_2.41");
    }

    private void glibc(String newestVersion) {
        tree.elf(
                Tree.SYSTEM + "/libc.so.6",
                ElfFile.library("libc.so.6").exports("malloc@GLIBC_2.2.5", "f@" + newestVersion));
    }

    private Report inArchive(String name, ElfFile library) throws IOException {
        return checkBoth(Fixtures.write(folder.resolve(name), Fixtures.zip(Map.of("libjni.so", library.toBytes()))));
    }

    private String inJar(ElfFile library) throws IOException {
        return outcome(inArchive("app.jar", library));
    }

    private String alone(String name, ElfFile file) throws IOException {
        return outcome(checkBoth(file.write(folder.resolve(name))));
    }

    @Test
    void aJvmCannotOpenALibraryThatAsksOrNeedsOneThatDoes() throws IOException {
        assertThat(inJar(new ElfFile())).isEqualTo("compatible");
        assertThat(inJar(new ElfFile().executableStack())).isEqualTo(REFUSED);
        assertThat(inJar(new ElfFile().silentOnStack())).isEqualTo(REFUSED);
        assertThat(inArchive("app.jar", new ElfFile().needs("libold.so")).toText())
                .contains("libold.so asks for an executable stack");
    }

    @Test
    void anOlderGlibcAllowsIt() throws IOException {
        glibc("GLIBC_2.39");
        assertThat(inJar(new ElfFile().executableStack())).isEqualTo("compatible");
    }

    @Test
    void aProgramGetsItAtItsStart() throws IOException {
        assertThat(alone("app", ElfFile.program().needs("libold.so", "libc.so.6")))
                .isEqualTo("compatible");
        tree.set("LD_PRELOAD", "libold.so");
        assertThat(inJar(new ElfFile().executableStack())).isEqualTo("compatible");
    }

    @Test
    void onlyPythonsLibrariesAreSureToBeOpenedLater() throws IOException {
        ElfFile library = new ElfFile().executableStack();
        assertThat(alone("libk.so", library)).isEqualTo("unsupported executable-stack");
        assertThat(alone("k.cpython-312-x86_64-linux-gnu.so", library)).isEqualTo(REFUSED);
        assertThat(outcome(inArchive("k.whl", library))).isEqualTo(REFUSED);
    }

    @Test
    void theFixKeepsOtherTunablesAndWorks() throws IOException {
        tree.set("GLIBC_TUNABLES", "glibc.rtld.execstack=1:glibc.malloc.check=3");
        assertThat(inArchive("app.jar", new ElfFile().executableStack()).toText())
                .contains("export GLIBC_TUNABLES=glibc.malloc.check=3:glibc.rtld.execstack=2");

        tree.set("GLIBC_TUNABLES", "glibc.malloc.check=3:glibc.rtld.execstack=2");
        assertThat(inJar(new ElfFile().executableStack())).isEqualTo("compatible");
    }

    @Test
    void theTunableCanForbidItToProgramsToo() throws IOException {
        tree.set("GLIBC_TUNABLES", "glibc.rtld.execstack=0");
        assertThat(alone("app", ElfFile.program().needs("libold.so", "libc.so.6")))
                .isEqualTo(REFUSED);
    }

    @Test
    void theLoadersMessagesAreExplained() throws IOException {
        assertThat(explain("cannot enable executable stack as shared object requires: Invalid argument"))
                .contains("error[executable-stack]", "GLIBC_TUNABLES");
        assertThat(explain("cannot allocate memory in static TLS block")).contains("error[load-failed]", "LD_PRELOAD");
        assertThat(explain("ELF load command address/offset not page-aligned"))
                .contains("error[load-failed]", "max-page-size");
    }

    private static String explain(String message) throws IOException {
        return Checks.host()
                .explain(new StringReader("ImportError: /opt/torch/libtorch_cpu.so: " + message))
                .toText();
    }
}
