package io.mintmark.benchmarks;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.cli.export.DuplicateFinder;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.Http;
import java.io.IOException;
import java.util.stream.Stream;

/** A box on a three-member etcd under a steady load. It fails on a duplicate, a failed call or a leak. */
final class Soak {
    private static final int IDS_PER_SECOND = 10_000;
    private static final int TICKS_PER_SECOND = 500;

    private final DuplicateFinder repeats = new DuplicateFinder();
    private long count;

    private Soak() {}

    static void run(Scoreboard board, Servers servers, int minutes) throws Exception {
        Soak soak = new Soak();
        try (EtcdCluster etcd = new EtcdCluster(servers.folder, 3)) {
            Servers.Server box = servers.box("--registry=" + etcd.url("soak"), "--datacenter=0", "--create")
                    .http();
            try (MintmarkClient client =
                    MintmarkClient.builder().servers(box.url("")).build()) {
                long startNanos = System.nanoTime();
                for (int minute = 0; minute < minutes; minute++) {
                    soak.callForAMinute(client, startNanos + MINUTES.toNanos(minute));
                    sample(box, "quarter " + (1 + 4 * minute / minutes), board);
                }
            }
        }
        long duplicates = soak.repeats.find().count();
        board.score("IDs", soak.count / 1e6, "million");
        board.score("duplicates", (double) duplicates, "");
        // The first quarter is the compiler's.
        boolean grew = Stream.of("memory", "threads", "descriptors")
                .anyMatch(what -> board.get(what + ", quarter 4").median()
                        > 1.05 * board.get(what + ", quarter 2").most());
        if (duplicates > 0 || grew) {
            throw new IllegalStateException("the soak failed:\n" + board.tables());
        }
    }

    private void callForAMinute(MintmarkClient client, long startNanos) throws InterruptedException {
        for (long tick = 0; tick < 60 * TICKS_PER_SECOND; tick++) {
            NANOSECONDS.sleep(startNanos + SECONDS.toNanos(tick) / TICKS_PER_SECOND - System.nanoTime());
            for (long id : client.nextIds(IDS_PER_SECOND / TICKS_PER_SECOND)) {
                repeats.add(id);
                count++;
            }
        }
    }

    /** Looks at the box as its monitors would, each on a new connection. */
    private static void sample(Servers.Server box, String when, Scoreboard board) throws IOException {
        Http.get(box.url("/v1/nodes"), "Connection", "close").text("free");
        String metrics = Http.get(box.url("/metrics"), "Connection", "close").body();
        board.score("memory, " + when, box.residentMegabytes(), "MB");
        board.score("old heap, " + when, Load.number("used_bytes\\{.*Tenured.*} (\\S+)", metrics) / (1 << 20), "MB");
        board.score("threads, " + when, box.status("Threads"), "");
        board.score("descriptors, " + when, Load.number("\nprocess_files_open_files (\\S+)", metrics), "");
    }
}
