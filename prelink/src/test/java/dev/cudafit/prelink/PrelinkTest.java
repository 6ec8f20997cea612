package dev.cudafit.prelink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

class PrelinkTest {
    @TempDir
    Path folder;

    private Path ofPackage;

    @BeforeEach
    void rewriteTheSample() throws Exception {
        ofPackage = Files.createDirectories(folder.resolve("dev/cudafit/prelink"));
        Path compiled =
                Path.of(Sample.class.getResource("Sample.class").toURI()).getParent();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(compiled, "Sample*")) {
            for (Path file : files) {
                Files.copy(file, ofPackage.resolve(file.getFileName()));
            }
        }
        Prelink.rewrite(folder, Sample.class.getPackageName());
    }

    @Test
    void theClassesBehaveAsBefore() throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
            Callable<?> rewritten = (Callable<?>)
                    loader.loadClass(Sample.class.getName()).getConstructor().newInstance();

            assertThat(rewritten.call()).isEqualTo(new Sample().call());
        }
    }

    @Test
    void onlyToStringAndSerializableLambdasAreLeftToTheJvm() throws IOException {
        List<String> left = new ArrayList<>();
        for (String bytes : classes().values()) {
            ClassNode type = new ClassNode();
            new ClassReader(bytes.getBytes(ISO_8859_1)).accept(type, 0);
            type.methods.forEach(method -> method.instructions.forEach(instruction -> {
                if (instruction instanceof InvokeDynamicInsnNode call && !call.name.startsWith("makeConcat")) {
                    left.add(call.bsm.getName() + " " + call.name);
                }
            }));
        }

        assertThat(left).containsOnly("bootstrap toString", "altMetafactory get");
    }

    @Test
    void comparatorsAreNotLeftToTheJdk() throws IOException {
        ClassNode type = new ClassNode();
        new ClassReader(classes().get("Sample.class").getBytes(ISO_8859_1)).accept(type, 0);
        List<String> owners = new ArrayList<>();
        type.methods.forEach(method -> method.instructions.forEach(instruction -> {
            if (instruction instanceof MethodInsnNode call && call.name.contains("omparing")) {
                owners.add(call.owner);
            }
        }));
        assertThat(owners).containsOnly("dev/cudafit/prelink/$KeyOrder");
    }

    @Test
    void aSecondRunChangesNothing() throws IOException {
        Map<String, String> first = classes();

        Prelink.rewrite(folder, Sample.class.getPackageName());

        assertThat(classes()).containsKey("Sample$$Lambdas.class").isEqualTo(first);
    }

    @Test
    void theLambdasOfARemovedClassGoWithIt() throws IOException {
        for (String name : classes().keySet()) {
            if (!name.contains("$$")) {
                Files.delete(ofPackage.resolve(name));
            }
        }

        Prelink.rewrite(folder, Sample.class.getPackageName());

        assertThat(classes()).containsOnlyKeys("$KeyOrder.class");
    }

    private Map<String, String> classes() throws IOException {
        Map<String, String> classes = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(ofPackage)) {
            for (Path file : files) {
                classes.put(file.getFileName().toString(), Files.readString(file, ISO_8859_1));
            }
        }
        return classes;
    }
}
