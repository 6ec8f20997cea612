package dev.cudafit.prelink;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Sends the calls of {@code Comparator.comparing} and its kin to a copy of {@link KeyOrder}. One that it lacks is left to the JDK. */
final class ComparatorCalls {
    private static final Set<String> OWNERS = Set.of("java/util/Comparator", "java/util/Map$Entry");

    private final ClassNode copy = new ClassNode();

    /** {@code packageName} is where the copy goes, with slashes. */
    ComparatorCalls(String packageName) throws IOException {
        SimpleRemapper rename =
                new SimpleRemapper(Opcodes.ASM9, Type.getInternalName(KeyOrder.class), packageName + "/$KeyOrder");
        try (InputStream in = Objects.requireNonNull(KeyOrder.class.getResourceAsStream("KeyOrder.class"))) {
            new ClassReader(in).accept(new ClassRemapper(copy, rename), 0);
        }
        copy.access |= Opcodes.ACC_SYNTHETIC;
    }

    String name() {
        return copy.name;
    }

    byte[] toBytes() {
        ClassWriter writer = new ClassWriter(0);
        copy.accept(writer);
        return writer.toByteArray();
    }

    /** Returns whether the type had such a call. */
    boolean redirect(ClassNode type) {
        boolean hasChanged = false;
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode instruction : method.instructions.toArray()) {
                if (instruction instanceof MethodInsnNode call && OWNERS.contains(call.owner)) {
                    String descriptor = call.getOpcode() == Opcodes.INVOKESTATIC
                            ? call.desc
                            : "(L" + call.owner + ";" + call.desc.substring(1);
                    if (copy.methods.stream()
                            .anyMatch(own -> own.name.equals(call.name) && own.desc.equals(descriptor))) {
                        method.instructions.set(
                                call, new MethodInsnNode(Opcodes.INVOKESTATIC, copy.name, call.name, descriptor));
                        hasChanged = true;
                    }
                }
            }
        }
        return hasChanged;
    }
}
