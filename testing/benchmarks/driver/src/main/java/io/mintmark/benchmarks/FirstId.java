package io.mintmark.benchmarks;

import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.KubeApiServer;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.ZooKeeperCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The time from {@code open()} to the first ID on each store, in a warm JVM. */
final class FirstId {
    private static final int RECORDS = 512;

    private FirstId() {}

    static void run(Scoreboard board, Path folder) throws Exception {
        run("file", name -> "file:" + folder.resolve(name), board);
        run("etcd", () -> new EtcdCluster(folder, 3), board);
        run("PostgreSQL", () -> new Postgres(folder), board);
        run("MariaDB", () -> MySql.mariaDb(folder), board);
        run("MySQL", () -> MySql.oracle(folder), board);
        run("ZooKeeper", () -> new ZooKeeperCluster(folder), board);
        run("Kubernetes", () -> new KubeApiServer(folder, Path.of("deploy/kubernetes/role.yaml")), board);
    }

    private static void run(String store, Callable<RegistryServer> start, Scoreboard board) throws Exception {
        try (RegistryServer server = start.call()) {
            run(store, server::url, board);
        }
    }

    private static void run(String store, UnaryOperator<String> urlOf, Scoreboard board) throws Exception {
        String full = urlOf.apply("filled");
        fill(full);
        AtomicInteger serial = new AtomicInteger();
        List<Double> extraMillis = new ArrayList<>();
        board.play(3, () -> {
            String empty = urlOf.apply("empty" + serial.incrementAndGet());
            double emptyMillis = millisToFirstId(empty);
            double fullMillis = millisToFirstId(full);
            board.score(store + ", empty", emptyMillis, "ms");
            board.score(store + ", " + RECORDS + " records", fullMillis, "ms");
            extraMillis.add(fullMillis - emptyMillis);
        });
        board.atMost(200, store + ", further ms", new Spread(extraMillis.subList(3, extraMillis.size())));
    }

    /** Every node id has a record, and only one can be claimed. */
    private static void fill(String url) {
        int free;
        try (Mintmark first = at(url).assumeNew(true).open()) {
            free = first.status().nodeIds().get(0);
        }
        try (Registry registry = at(url).openRegistry()) {
            registry.reserve(IntStream.range(0, RECORDS)
                    .filter(nodeId -> nodeId != free)
                    .boxed()
                    .toList());
        }
    }

    private static double millisToFirstId(String url) {
        long startNanos = System.nanoTime();
        try (Mintmark box = at(url).open()) {
            box.nextId();
            return 1e3 * Load.secondsSince(startNanos);
        }
    }

    private static Mintmark.Builder at(String url) {
        return Mintmark.builder().registry(url).datacenter(0).create(true);
    }
}
