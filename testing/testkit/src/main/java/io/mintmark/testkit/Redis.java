package io.mintmark.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real Redis server or Sentinel on loopback. */
public final class Redis implements RegistryServer {
    /** The settings with which a server keeps every write through a kill. */
    public static final String DURABLE = "appendonly yes\nappendfsync always";

    /** The name under which a {@link #sentinel} knows its primary. */
    public static final String MASTER = "main";

    private final int port = Ports.free();
    private final Path folder;
    private final String program;
    private Child process;

    /** Starts a server with these lines in its configuration. By default it saves nothing. */
    public Redis(Path parent, String... settings) {
        this("redis-server", parent, "save ''\nrepl-diskless-sync-delay 0\n" + String.join("\n", settings));
    }

    private Redis(String program, Path parent, String settings) {
        this.program = Programs.find(program, "apt-get install " + program);
        folder = parent.resolve("redis-" + port);
        try {
            Files.writeString(
                    Files.createDirectories(folder).resolve("redis.conf"),
                    "bind 127.0.0.1\nport " + port + "\n" + settings + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process = launch();
    }

    /** Starts a Sentinel that watches the primary, and needs no other Sentinel to replace it. */
    public static Redis sentinel(Path parent, Redis primary, String... settings) {
        return new Redis(
                "redis-sentinel",
                parent,
                "sentinel monitor %1$s 127.0.0.1 %2$d 1\nsentinel down-after-milliseconds %1$s 4000\n%3$s"
                        .formatted(MASTER, primary.port, String.join("\n", settings)));
    }

    /** Starts a replica of the server on that port, and waits until it has the data. */
    public static Redis replica(Path parent, int primaryPort, String... settings) {
        Redis replica = new Redis(parent, "replicaof 127.0.0.1 " + primaryPort, String.join("\n", settings));
        replica.await("master_link_status:up", "INFO");
        return replica;
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String url(int port, String name) {
        return "redis://127.0.0.1:" + port + "?name=" + name;
    }

    /** The URL of a registry behind this Sentinel. */
    public String sentinelUrl(String name) {
        return url(name) + "&sentinel-master=" + MASTER;
    }

    /** Runs {@code redis-cli} with these arguments, and returns what it printed. */
    public String cli(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Programs.find("redis-cli", "apt-get install redis-tools"), "-p", Integer.toString(port)));
        command.addAll(List.of(arguments));
        return Child.run(folder, command.toArray(String[]::new)).strip();
    }

    /** Repeats a command until its answer holds the text. */
    public void await(String text, String... command) {
        Await.until("Redis says " + text + "; see " + folder, () -> cli(command).contains(text));
    }

    @Override
    public void kill() {
        process.close();
    }

    @Override
    public void restart() {
        process = launch();
    }

    @Override
    public void close() {
        kill();
    }

    private Child launch() {
        Child child = Child.start(
                folder, List.of(program, folder.resolve("redis.conf").toString()), Map.of());
        child.awaitOutput(program.endsWith("sentinel") ? "+monitor" : "Ready to accept connections");
        return child;
    }
}
