package io.mintmark.benchmarks;

import io.mintmark.Layout;
import io.mintmark.client.MintmarkClient;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadFactory;

/** More callers than one lane can serve: what they get, and what their waiting costs. */
final class Crowds {
    private static final int FIRST_WITH_VIRTUAL_THREADS = 21;

    private Crowds() {}

    static void run(Scoreboard board, Servers servers, Load load) throws Exception {
        try (Generator lane = Generator.mintmark(Layout.DEFAULT, 1, servers.folder.resolve("default"));
                Generator narrow = Generator.mintmark(Layout.JS_SAFE, 1, servers.folder.resolve("js-safe"));
                Generator agrona = Generator.open("Agrona", 12, 1, servers.folder);
                MintmarkClient client = MintmarkClient.builder()
                        .servers(servers.box().http().url(""))
                        .build()) {
            board.play(2, () -> {
                time("1 lane, 8 threads", () -> load.calls(lane.next(), 8, Thread::new), board);
                time("Agrona, 8 threads", () -> load.calls(agrona.next(), 8, Thread::new), board);
                time("1 lane, 200 threads", () -> load.calls(lane.next(), 200, Thread::new), board);
                time("js-safe, 8 threads", () -> load.calls(narrow.next(), 8, Thread::new), board);
                time("client, 1 thread", () -> load.calls(client::nextId, 1, Thread::new), board);
                if (Runtime.version().feature() >= FIRST_WITH_VIRTUAL_THREADS) {
                    time(
                            "1 lane, 10,000 virtual threads",
                            () -> load.calls(lane.next(), 10_000, virtualThreads()),
                            board);
                    time(
                            "client, 10,000 virtual threads",
                            () -> load.calls(client::nextId, 10_000, virtualThreads()),
                            board);
                }
            });
        }
    }

    private static void time(String name, Callable<Double> turn, Scoreboard board) throws Exception {
        Duration before = cpu();
        long startNanos = System.nanoTime();
        board.score(name, turn.call() / 1e6, "million/s");
        board.score(name + ", CPU", cpu().minus(before).toNanos() / 1e7 / Load.secondsSince(startNanos), "% of a core");
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    /** By reflection, since the build is for Java 17. */
    private static ThreadFactory virtualThreads() throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }
}
