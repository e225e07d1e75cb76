package io.mintmark.benchmarks;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.testkit.Child;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** {@code backfill} as a whole command. It first checks the IDs at full size, and fails if one is wrong. */
final class Backfills {
    private static final int MILLION = 1_000_000;
    private static final long FROM_MILLIS =
            Instant.parse("2015-01-01T00:00:00Z").toEpochMilli();
    private static final long TO_MILLIS = Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();

    private Backfills() {}

    static void run(Scoreboard board, Servers servers) throws Exception {
        Path folder = servers.folder;
        long[] times = new SplittableRandom(1)
                .longs(10L * MILLION, FROM_MILLIS, TO_MILLIS)
                .toArray();
        write(folder.resolve("10 million"), times);
        write(folder.resolve("1 million"), Arrays.copyOf(times, MILLION));
        write(
                folder.resolve("1 million of one date"),
                LongStream.generate(() -> FROM_MILLIS).limit(MILLION).toArray());
        checkTwoAtOnce(folder, times);
        checkOneDate(folder);

        board.play(0, () -> {
            for (String file : List.of("1 million", "10 million", "1 million of one date")) {
                String output = Child.run(
                        folder, "sh", "-c", "/usr/bin/time -f 'took %e s, %M KB' " + command(file) + " >/dev/null");
                double millions = Load.number("(\\d+)", file);
                board.score(file, millions / Load.number("took ([\\d.]+)", output), "million rows/s");
                board.score(file + ", peak memory", Load.number("(\\d+) KB", output) / 1024, "MB");
            }
        });
        board.atLeast(3, "backfill's million rows a second, at 10 million", board.get("10 million"));
    }

    private static void checkTwoAtOnce(Path folder, long[] times) throws Exception {
        LongStream.Builder all = LongStream.builder();
        try (Child first = start(folder, "10 million", "first");
                Child second = start(folder, "10 million", "second");
                Mintmark box = Mintmark.builder()
                        .registry("file:" + folder.resolve("registry"))
                        .open()) {
            while (first.isAlive() || second.isAlive()) {
                LongStream.of(box.nextIds(100)).forEach(all);
                Thread.sleep(10);
            }
            require(first.exitStatus() == 0 && second.exitStatus() == 0, first.output() + second.output());
        }
        for (String file : List.of("first", "second")) {
            long[] ids = idsIn(folder.resolve(file));
            require(
                    Arrays.equals(LongStream.of(ids).map(Backfills::millisOf).toArray(), times),
                    "an ID has another time");
            LongStream.of(ids).forEach(all);
        }
        System.out.println(
                "two backfills and a box: " + countDistinct(all.build()) + " IDs, none twice, each at its time");
    }

    private static void checkOneDate(Path folder) throws IOException {
        Child.run(folder, "sh", "-c", command("1 million of one date") + " >date");
        long[] ids = idsIn(folder.resolve("date"));
        var late = LongStream.of(ids).map(id -> millisOf(id) - FROM_MILLIS).summaryStatistics();
        require(countDistinct(LongStream.of(ids)) == MILLION && late.getMin() == 0 && late.getMax() < 1000, "" + late);
        System.out.println("one date: " + MILLION + " IDs, none twice, within " + late.getMax() + " ms of it");
    }

    private static int countDistinct(LongStream ids) {
        long[] sorted = ids.sorted().toArray();
        require(IntStream.range(1, sorted.length).allMatch(i -> sorted[i - 1] < sorted[i]), "an ID was given twice");
        return sorted.length;
    }

    private static Child start(Path folder, String file, String output) {
        return Child.start(folder, List.of("sh", "-c", command(file) + " --output " + output), Map.of());
    }

    private static String command(String file) {
        return "'" + Servers.LAUNCHER + "' backfill '" + file + "' --column created_at --registry file:registry";
    }

    /** As PostgreSQL exports a key and a time. */
    private static void write(Path file, long[] times) throws IOException {
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write("old_id,created_at\n");
            for (int i = 0; i < times.length; i++) {
                out.write((i + 1) + ","
                        + Instant.ofEpochMilli(times[i])
                                .toString()
                                .replace('T', ' ')
                                .replace("Z", "+00") + "\n");
            }
        }
    }

    private static long[] idsIn(Path file) throws IOException {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.skip(1)
                    .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(',') + 1)))
                    .toArray();
        }
    }

    private static long millisOf(long id) {
        return Layout.DEFAULT.decode(id).time().toEpochMilli();
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new IllegalStateException(problem);
        }
    }
}
