package io.mintmark.benchmarks;

import static io.mintmark.benchmarks.Scoreboard.LANE;

import com.sun.management.ThreadMXBean;
import io.mintmark.testkit.Scratch;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Comparator;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** The library beside the other generators. */
final class InProcess {
    private static final List<String> PEERS = List.of("Agrona", "Hutool", "CosId");
    private static final List<Integer> THREADS = List.of(1, 2, 8);
    private static final List<Integer> BATCH_LANES = List.of(1, 8, 32);
    private static final int FLAT_OUT_CALLS = 10_000_000;

    private InProcess() {}

    static void run(Scoreboard board) throws Exception {
        board.play(0, () -> {
            for (String name : List.of("clock", "clock and CAS", "Mintmark", "Agrona", "CosId")) {
                board.score(name + ", no cap", jmh("one", name, 20, 1, 1), "million/s");
            }
            for (int threads : THREADS) {
                for (int lanes : List.of(1, 4, 8)) {
                    board.score(on(lanes(lanes), threads), jmh("one", "Mintmark", 12, lanes, threads), "million/s");
                }
                for (String peer : PEERS) {
                    board.score(on(peer, threads), jmh("one", peer, 12, 1, threads), "million/s");
                }
            }
            board.score(on("TSID", 1), jmh("one", "TSID", 12, 1, 1), "million/s");
            for (int lanes : BATCH_LANES) {
                board.score(batches(lanes), jmh("batch", "Mintmark", 12, lanes, 1), "million/s");
            }
        });
        for (String name : List.of("Mintmark", "Agrona", "Hutool", "CosId", "TSID")) {
            runFlatOut(name, board);
        }
        judge(board);
    }

    private static void judge(Scoreboard board) {
        board.atMost(1.1, "one call, in clock readings", board.ratio("clock, no cap", "Mintmark, no cap"));
        board.atLeast(1.9, "one call ÷ CosId with its lease check", board.ratio("Mintmark, no cap", "CosId, no cap"));
        board.compare("Mintmark, no cap", "Agrona, no cap");
        board.compare("Mintmark, no cap", "clock and CAS, no cap");
        board.atMost(0, "bytes allocated for an ID", board.get("Mintmark, allocated"));
        board.atMost(0, "milliseconds ahead of the clock", board.get("Mintmark, ahead of the clock"));
        for (int threads : THREADS) {
            Spread best = PEERS.stream()
                    .map(peer -> board.get(on(peer, threads)))
                    .max(Comparator.comparingDouble(Spread::median))
                    .orElseThrow();
            board.atLeast(
                    0.99,
                    on(lanes(1), threads) + " ÷ the cap",
                    board.get(on(lanes(1), threads)).over(LANE));
            board.atLeast(
                    3.9,
                    on(lanes(4), threads) + " ÷ the best peer",
                    board.get(on(lanes(4), threads)).over(best));
            board.atLeast(
                    threads == 1 ? 7 : 6,
                    on(lanes(8), threads) + " ÷ the best peer",
                    board.get(on(lanes(8), threads)).over(best));
        }
        for (int lanes : BATCH_LANES) {
            board.atLeast(
                    0.99,
                    batches(lanes) + " ÷ the cap",
                    board.get(batches(lanes)).over(lanes * LANE));
        }
    }

    private static void runFlatOut(String name, Scoreboard board) throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Scratch scratch = Scratch.create();
                Generator generator = Generator.open(name, 12, 8, scratch.folder())) {
            long aheadMillis = 0;
            long bytes = 0;
            for (int stretch = 0; stretch < 2; stretch++) {
                bytes = -threads.getCurrentThreadAllocatedBytes(); // The first stretch loads classes.
                for (int i = 0; i < FLAT_OUT_CALLS / 2; i++) {
                    var unused = generator.next().getAsLong();
                }
                bytes += threads.getCurrentThreadAllocatedBytes();
                aheadMillis = Math.max(aheadMillis, generator.aheadMillis());
            }
            board.score(name + ", ahead of the clock", (double) aheadMillis, "ms after 10 million IDs");
            board.score(name + ", allocated", bytes * 2.0 / FLAT_OUT_CALLS, "bytes an ID");
        }
    }

    private static double jmh(String method, String name, int sequenceBits, int lanes, int threads)
            throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include("MintBenchmark." + method)
                        .param("name", name)
                        .param("sequenceBits", "" + sequenceBits)
                        .param("lanes", "" + lanes)
                        .threads(threads)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle()
                .getPrimaryResult()
                .getScore();
    }

    private static String lanes(int count) {
        return count + (count == 1 ? " lane" : " lanes");
    }

    private static String on(String name, int threads) {
        return name + ", " + threads + (threads == 1 ? " thread" : " threads");
    }

    private static String batches(int lanes) {
        return "batches of " + MintBenchmark.BATCH + ", " + lanes(lanes);
    }
}
