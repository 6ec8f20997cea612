package dev.cudafit.read.files;

import static java.util.Objects.requireNonNull;

import dev.cudafit.model.code.Skipped;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Lists the files below a folder, in a stable order. A link counts only if nothing else leads to its target, so that
 * libx.so, libx.so.1 and libx.so.1.0 are read once, and loops end.
 */
final class Folders {
    /** What lies here is made by the kernel, and reading it can block. */
    private static final List<Path> KERNELS_OWN = List.of(Path.of("/proc"), Path.of("/sys"));

    private final UnaryOperator<Path> follow;
    private final Predicate<Path> isWanted;
    private final Harvest harvest;
    private final List<Path> files = new ArrayList<>();
    private final Queue<Path> links = new ArrayDeque<>();
    private final Set<Path> seen = new HashSet<>();

    private Folders(UnaryOperator<Path> follow, Predicate<Path> isWanted, Harvest harvest) {
        this.follow = follow;
        this.isWanted = isWanted;
        this.harvest = harvest;
    }

    /** {@code follow} gives the path at which a link is to be read. What cannot be listed is told to the harvest. */
    static List<Path> files(Path folder, UnaryOperator<Path> follow, Predicate<Path> isWanted, Harvest harvest) {
        Folders walk = new Folders(follow, isWanted, harvest);
        walk.links.add(folder);
        for (Path link = walk.links.poll(); link != null; link = walk.links.poll()) {
            walk.takeTarget(link);
        }
        return walk.files.stream().sorted().toList();
    }

    private void takeTarget(Path link) {
        Path path = seen.isEmpty() ? link : follow.apply(link);
        Touched.noteTargetsOf(path);
        try {
            Path real = path.toRealPath();
            if (!seen.isEmpty() && real.getParent() == null && !seen.contains(real)) {
                harvest.skip(link.toString(), Skipped.Kind.LINK, "a link to the whole file system");
            } else if (KERNELS_OWN.stream().noneMatch(real::startsWith)) {
                take(path, real, Files.readAttributes(real, BasicFileAttributes.class));
            }
        } catch (AccessDeniedException e) {
            harvest.fail(link.toString(), e);
        } catch (IOException e) {
            if (!FileNames.isData(link.toString())) {
                harvest.skip(link.toString(), Skipped.Kind.LINK, "a link that leads nowhere");
            }
        }
    }

    private void take(Path path, Path real, BasicFileAttributes attributes) {
        Touched.note(real, attributes.isDirectory() ? Touched.Look.LISTED : Touched.Look.PRESENT);
        if (attributes.isSymbolicLink()) {
            links.add(path);
        } else if (attributes.isRegularFile() && seen.add(real)) {
            files.add(path);
        } else if (attributes.isDirectory() && (seen.isEmpty() || !isCudaFit(path)) && seen.add(real)) {
            list(path, real);
        }
    }

    /** cudafit may be installed in the environment that it judges, with sample kernels that are no part of that. */
    private static boolean isCudaFit(Path folder) {
        return folder.endsWith("cudafit") && Files.isRegularFile(folder.resolve("lib/cudafit.jar"));
    }

    private void list(Path folder, Path real) {
        List<Path> children = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            for (Path child : listing) {
                if (isWanted.test(child)) {
                    children.add(child);
                }
            }
        } catch (IOException e) {
            harvest.fail(folder.toString(), e);
        } catch (DirectoryIteratorException e) {
            harvest.fail(folder.toString(), requireNonNull(e.getCause()));
        }
        Collections.sort(children);
        for (Path child : children) {
            try {
                take(
                        child,
                        real.resolve(child.getFileName()),
                        Files.readAttributes(child, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
            } catch (AccessDeniedException e) {
                // A folder that may be listed but not entered denies every name in it.
                harvest.fail(folder.toString(), e);
                return;
            } catch (IOException e) {
                harvest.fail(child.toString(), e);
            }
        }
    }
}
