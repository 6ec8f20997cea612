package dev.cudafit.prelink;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/**
 * Rewrites a folder of compiled classes so that their lambdas, their comparators, and their records' {@code equals} and {@code hashCode},
 * are plain code. javac leaves these for the JVM to generate at their first use, which is most of the time of a short run.
 *
 * <p>The classes behave as before. The same input gives the same bytes, and a second run changes nothing.
 */
public final class Prelink {
    private Prelink() {}

    /** The arguments are the folder, and a package in it for what all its classes share. */
    public static void main(String[] arguments) throws IOException {
        rewrite(Path.of(arguments[0]), arguments[1]);
    }

    static void rewrite(Path folder, String sharedPackage) throws IOException {
        ComparatorCalls comparators = new ComparatorCalls(sharedPackage.replace('.', '/'));
        Files.write(fileOf(folder, comparators.name()), comparators.toBytes());
        Map<String, List<ClassNode>> nests = new TreeMap<>();
        List<String> earlierLambdas = new ArrayList<>();
        for (ClassNode type : classesIn(folder)) {
            if (type.name.endsWith(LambdaClass.SUFFIX)) {
                earlierLambdas.add(type.name);
            } else {
                nests.computeIfAbsent(
                                Objects.requireNonNullElse(type.nestHostClass, type.name), any -> new ArrayList<>())
                        .add(type);
            }
        }
        // Maven deletes only the files that javac wrote, so these outlive a source that was changed or removed.
        for (String name : earlierLambdas) {
            List<ClassNode> nest = nests.getOrDefault(LambdaClass.hostOf(name), List.of());
            if (nest.stream().noneMatch(type -> type.nestMembers != null && type.nestMembers.contains(name))) {
                Files.delete(fileOf(folder, name));
            }
        }
        for (Map.Entry<String, List<ClassNode>> nest : nests.entrySet()) {
            rewriteNest(folder, nest.getKey(), nest.getValue(), comparators);
        }
    }

    private static void rewriteNest(Path folder, String host, List<ClassNode> nest, ComparatorCalls comparators)
            throws IOException {
        LambdaClass lambdas = new LambdaClass(host);
        boolean hasChanged = false;
        for (ClassNode type : nest) {
            hasChanged |= RecordMethods.writeOut(type);
            hasChanged |= comparators.redirect(type);
            lambdas.takeFrom(type);
        }
        if (!hasChanged && lambdas.isEmpty()) {
            return;
        }
        for (ClassNode type : nest) {
            if (type.name.equals(host) && !lambdas.isEmpty()) {
                // Members of a nest may call each other's private methods, as the bodies of lambdas are.
                type.visitNestMember(lambdas.name());
                Files.write(fileOf(folder, lambdas.name()), lambdas.toBytes(type.version));
            }
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.accept(writer);
            Files.write(fileOf(folder, type.name), writer.toByteArray());
        }
    }

    private static List<ClassNode> classesIn(Path folder) throws IOException {
        List<ClassNode> classes = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(one -> one.toString().endsWith(".class"))
                    .sorted()
                    .toList()) {
                ClassNode type = new ClassNode();
                new ClassReader(Files.readAllBytes(file)).accept(type, 0);
                classes.add(type);
            }
        }
        return classes;
    }

    private static Path fileOf(Path folder, String internalName) {
        return folder.resolve(internalName + ".class");
    }
}
