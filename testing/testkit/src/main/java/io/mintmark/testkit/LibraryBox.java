package io.mintmark.testkit;

import io.mintmark.Mintmark;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A box in a JVM of its own, which a test can freeze, or give other host names and another environment. */
public final class LibraryBox {
    /** Longer than the box's lease, and than a store trusts an idle connection. */
    static final Duration LONG_PAUSE = Duration.ofSeconds(13);

    private LibraryBox() {}

    /** Returns once the box has minted. It mints once more, and ends, when it is thawed after a long pause. */
    public static Child start(Path folder, Map<String, String> environment, String url) {
        Child box = Child.java(folder, environment, LibraryBox.class.getName(), List.of(url));
        box.awaitOutput("minted");
        return box;
    }

    /** Checks that a box mints where {@code name} has two addresses, and only the second takes calls on the port. */
    public static void mintsAtSecondAddress(Path folder, String name, int port, String url) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.2 " + name + "\n127.0.0.1 " + name + "\n");
        try (Socket refusing = new Socket()) {
            refusing.bind(new InetSocketAddress("127.0.0.2", port));
            start(folder, Map.of("JAVA_TOOL_OPTIONS", "-Djdk.net.hosts.file=" + hosts), url)
                    .close();
        }
    }

    public static void main(String[] arguments) {
        try (Mintmark box = Mintmark.builder()
                .registry(arguments[0])
                .datacenter(0)
                .assumeNew(true)
                .lease(Duration.ofSeconds(9))
                .open()) {
            long lastNanos = System.nanoTime();
            System.out.println("minted " + box.nextId());
            for (long nowNanos; (nowNanos = System.nanoTime()) - lastNanos < LONG_PAUSE.toNanos(); ) {
                lastNanos = nowNanos;
                Await.sleep(Duration.ofMillis(20));
            }
            System.out.println("after the pause " + box.nextId());
        }
    }
}
