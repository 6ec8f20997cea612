package dev.cudafit.examples;

import dev.cudafit.result.CudaFitException;
import dev.cudafit.runtime.GuardRails;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Runs in a child JVM. Each argument is one step; then it prints the CUDA libraries that are mapped. */
public final class Probe {
    private Probe() {}

    public static void main(String[] steps) throws Exception {
        for (String step : steps) {
            String[] parts = step.split("=", 2);
            try {
                switch (parts[0]) {
                    case "load" -> GuardRails.processWide().load(parts[1]);
                    case "headers" -> GuardRails.processWide().headers(parts[1]);
                    case "require" -> GuardRails.processWide().requireCuda(parts[1]);
                    case "raw" -> System.load(parts[1]);
                    default -> fromOtherClassLoaders(parts[1]);
                }
            } catch (CudaFitException e) {
                System.out.println("refused " + e.findings().get(0).code() + "\n" + e.getMessage());
            }
        }
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.matches(".*/lib(nv|cu)[^/]*"))
                .map(line -> "mapped " + line.substring(line.lastIndexOf('/') + 1))
                .distinct()
                .forEach(System.out::println);
    }

    private static void fromOtherClassLoaders(String name) throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":", -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        Callable<Object> load = () -> {
            Class<?> rails = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())
                    .loadClass(GuardRails.class.getName());
            return rails.getMethod("load", String.class)
                    .invoke(rails.getMethod("processWide").invoke(null), name);
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Object> result : threads.invokeAll(List.of(load, load, load))) {
                result.get();
            }
        } finally {
            threads.shutdown();
        }
    }
}
