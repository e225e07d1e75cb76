package io.mintmark.benchmarks;

import io.mintmark.IdRange;
import io.mintmark.Layout;
import io.mintmark.testkit.Child;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** {@code decode} and {@code audit} as whole commands, on IDs in no order. */
final class Exports {
    private Exports() {}

    static void run(Scoreboard board, Servers servers) throws Exception {
        for (int millions : List.of(1, 10)) {
            write(servers.folder.resolve("ids-" + millions), millions * 1_000_000);
        }
        board.play(0, () -> {
            for (int millions : List.of(1, 10)) {
                String size = ", " + millions + " million";
                String file = "ids-" + millions;
                board.score("decode" + size, seconds(servers, "\"$0\" decode --file " + file), "s");
                board.score("audit" + size, seconds(servers, "\"$0\" audit " + file), "s");
                board.score("sort and uniq" + size, seconds(servers, "LC_ALL=C sort " + file + " | uniq -d"), "s");
            }
        });
        for (String command : List.of("decode", "audit")) {
            board.atMost(
                    10,
                    command + "'s time, 10 million ÷ 1 million",
                    board.ratio(command + ", 10 million", command + ", 1 million"));
        }
        board.atMost(
                1,
                "audit's time ÷ sort and uniq's, 10 million",
                board.ratio("audit, 10 million", "sort and uniq, 10 million"));
        board.compare("audit, 1 million", "sort and uniq, 1 million");
    }

    private static void write(Path file, int count) throws IOException {
        IdRange year =
                Layout.DEFAULT.range(Instant.parse("2026-01-01T00:00:00Z"), Instant.parse("2027-01-01T00:00:00Z"));
        Stream<String> lines = new SplittableRandom(count)
                .longs(count, year.fromId(), year.toId())
                .mapToObj(Long::toString);
        try (Writer out = Files.newBufferedWriter(file)) {
            for (Iterator<String> each = lines.iterator(); each.hasNext(); ) {
                out.append(each.next()).append('\n');
            }
        }
    }

    private static double seconds(Servers servers, String command) {
        long startNanos = System.nanoTime();
        Child.run(servers.folder, "sh", "-c", command + " >/dev/null", Servers.LAUNCHER);
        return Load.secondsSince(startNanos);
    }
}
