package io.mintmark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A process that this one started, with its output in a file. None outlives the JVM's orderly end. */
public final class Child implements AutoCloseable {
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Child::kill)));
    }

    private final Process process;
    private final Path log;

    private Child(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    public static Child start(Path folder, List<String> command, Map<String, String> environment) {
        try {
            Path log = Files.createTempFile(
                    Files.createDirectories(folder), Path.of(command.get(0)).getFileName() + "-", ".log");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("MINTMARK_"));
            builder.environment().putAll(environment);
            Process process = builder.start();
            RUNNING.add(process);
            var unused = process.onExit().thenAccept(RUNNING::remove);
            process.getOutputStream().close();
            return new Child(process, log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a JVM of 128 MB on this one's class path. */
    public static Child java(Path folder, Map<String, String> environment, String mainClass, List<String> arguments) {
        // Without the optimising compiler, its warm-up leaves the cores to the processes around it.
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                mainClass));
        command.addAll(arguments);
        return start(folder, command, environment);
    }

    /** Runs a command that must succeed, and returns what it printed. */
    public static String run(Path folder, String... command) {
        try (Child child = start(folder, List.of(command), Map.of())) {
            if (child.exitStatus() != 0) {
                throw new AssertionError(String.join(" ", command) + " failed:\n" + child.output());
            }
            return child.output();
        }
    }

    /** Copies a file or a folder with its owner and times, in place of whatever is there. */
    public static void copy(Path from, Path to) {
        Path folder = requireNonNull(to.getParent());
        run(folder, "rm", "-rf", to.toString());
        run(folder, "cp", "-a", from.toString(), to.toString());
    }

    /** Copies this process's folder as a disk snapshot would. The result copies it back. */
    public Runnable snapshot(Path data) {
        Path backup = data.resolveSibling(data.getFileName() + "-backup");
        freeze();
        copy(data, backup);
        thaw();
        return () -> copy(backup, data);
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void awaitOutput(String text) {
        Await.until("it prints '" + text + "'; see " + log, () -> {
            boolean alive = isAlive();
            boolean printed = output().contains(text);
            if (!printed && !alive) {
                throw new AssertionError("it ended without printing '" + text + "':\n" + output());
            }
            return printed;
        });
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for the end. */
    public int exitStatus() {
        Await.until("the process ends; see " + log, () -> !isAlive());
        return process.exitValue();
    }

    /** Sends SIGTERM. */
    public void terminate() {
        process.destroy();
    }

    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    /** Sends SIGKILL to it and to its children, and waits for its end. */
    @Override
    public void close() {
        kill(process);
        process.onExit().join();
    }

    private static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    public void signal(String name) {
        run(requireNonNull(log.getParent()), "sh", "-c", "kill -" + name + " " + process.pid());
    }
}
