package io.mintmark.benchmarks;

import io.mintmark.Mintmark;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.Together;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** How soon a whole fleet mints: on an empty store, and after its store was down for two leases. */
final class Recovery {
    private Recovery() {}

    static void run(Scoreboard board, Path folder) throws Exception {
        run("PostgreSQL", () -> new Postgres(folder, "max_connections=200"), board);
        run("MySQL", () -> MySql.oracle(folder), board);
        run("etcd", () -> new EtcdCluster(folder, 1), board);
    }

    private static void run(String store, Callable<RegistryServer> start, Scoreboard board) throws Exception {
        try (RegistryServer server = start.call()) {
            AtomicInteger serial = new AtomicInteger();
            board.play(0, () -> {
                long startNanos = System.nanoTime();
                List<Mintmark> boxes = open(60, server.url("empty" + serial.incrementAndGet()), false);
                board.score(store + ", 60 boxes on an empty store", Load.secondsSince(startNanos), "s");
                boxes.forEach(Mintmark::close);
            });

            List<Mintmark> boxes = open(100, server.url("restarted"), true);
            server.kill();
            Await.sleep(Duration.ofSeconds(60));
            server.restart();
            long startNanos = System.nanoTime();
            Await.until(
                    "all mint again",
                    () -> boxes.stream().allMatch(box -> box.status().ready()));
            boxes.forEach(Mintmark::nextId);
            board.score(store + ", 100 boxes after 60 s down", Load.secondsSince(startNanos), "s");
            boxes.forEach(Mintmark::close);
        }
    }

    private static List<Mintmark> open(int count, String url, boolean settled) throws Exception {
        return Together.run(count, index -> {
            Mintmark box = Mintmark.builder()
                    .registry(url)
                    .datacenter(0)
                    .create(true)
                    .assumeNew(settled)
                    .open();
            box.nextId();
            return box;
        });
    }
}
