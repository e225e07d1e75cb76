package io.mintmark.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.testkit.Child;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The load generators. Each runs for one turn, and fails on a reply that is an error. */
record Load(Path folder, int seconds) {
    static final int CONNECTIONS = 32;

    record Result(double perSecond, double p99Millis) {
        double millionIds(int perRequest) {
            return perSecond * perRequest / 1e6;
        }
    }

    /** Keeps asking while {@code running} is true, and adds up the IDs. */
    interface Work {
        void run(BooleanSupplier running, LongAdder ids) throws Exception;
    }

    Result http(String url, int connections, String... headers) {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("wrk", "apt-get install wrk"),
                "-t1",
                "-c" + connections,
                "-d" + seconds,
                "--timeout=10s",
                "--latency",
                url));
        Stream.of(headers).forEach(header -> command.add("--header=" + header));
        String report = Child.run(folder, command.toArray(String[]::new));
        if (report.contains("Non-2xx") || report.contains("Socket errors")) {
            throw new IllegalStateException(report);
        }
        String unit = report.replaceFirst("(?s).*99%\\s+[\\d.]+(\\w+).*", "$1");
        double unitMillis = unit.equals("us") ? 1e-3 : unit.equals("ms") ? 1 : 1e3;
        return new Result(number("Requests/sec:\\s+(\\S+)", report), number("99%\\s+([\\d.]+)", report) * unitMillis);
    }

    /** redis-benchmark takes a count and no time, so the turn's length follows from the rate that is expected. */
    Result resp(int port, int connections, int depth, int expectedPerSecond, String... words) {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("redis-benchmark", "apt-get install redis-tools"),
                "--csv",
                "-p",
                "" + port,
                "-c",
                "" + connections,
                "-P",
                "" + depth,
                "-n",
                "" + expectedPerSecond * seconds));
        command.addAll(List.of(words));
        String report = Child.run(folder, command.toArray(String[]::new));
        return new Result(number("\",\"([\\d.]+)\"", report), number("\"([\\d.]+)\",\"[\\d.]+\"\\s*$", report));
    }

    double nextval(Postgres database) throws IOException {
        Path script = Files.writeString(folder.resolve("nextval.sql"), "SELECT nextval('ids');\n");
        return number(
                "tps = (\\S+)",
                Child.run(
                        folder,
                        Postgres.program("pgbench"),
                        "-n",
                        "-M",
                        "prepared",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        "" + database.port(),
                        "-U",
                        "root",
                        "-c",
                        "" + CONNECTIONS,
                        "-T",
                        "" + seconds,
                        "-f",
                        script.toString(),
                        "postgres"));
    }

    /** The IDs a second of threads that each call in a loop. */
    double calls(LongSupplier next, int threads, ThreadFactory factory) throws Exception {
        return inThisProcess((running, ids) -> {
            ExecutorService callers = Executors.newFixedThreadPool(threads, factory);
            Callable<Long> caller = () -> {
                long count = 0;
                for (; running.getAsBoolean(); count++) {
                    var unused = next.getAsLong();
                }
                return count;
            };
            for (Future<Long> count : callers.invokeAll(Collections.nCopies(threads, caller))) {
                ids.add(count.get());
            }
            callers.shutdown();
        });
    }

    double inThisProcess(Work work) throws Exception {
        LongAdder ids = new LongAdder();
        Future<Boolean> over = new CompletableFuture<Boolean>().completeOnTimeout(true, seconds, SECONDS);
        long startNanos = System.nanoTime();
        work.run(() -> !over.isDone(), ids);
        return ids.sum() / secondsSince(startNanos);
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    /** The first group of the first match. */
    static double number(String pattern, String report) {
        Matcher found = Pattern.compile(pattern).matcher(report);
        if (!found.find()) {
            throw new IllegalStateException("no " + pattern + " in:\n" + report);
        }
        return Double.parseDouble(found.group(1));
    }
}
