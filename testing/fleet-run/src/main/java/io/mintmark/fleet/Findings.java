package io.mintmark.fleet;

import io.mintmark.DecodedId;
import io.mintmark.Layout;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What the callers saw. The first episode is the warm-up; the others are the faults. */
final class Findings {
    /** A stretch of the run, in seconds from its start. */
    record Episode(String name, double from, double to) {}

    final Load load;
    final int calls;
    final List<Episode> episodes;
    final long duplicates;
    private final Map<Integer, List<Host.Claim>> claimsByNodeId;

    Findings(Load load, int calls, List<Episode> episodes, List<Host.Claim> claims) {
        this.load = load;
        this.calls = calls;
        this.episodes = episodes;
        claimsByNodeId = claims.stream()
                .sorted(Comparator.comparingLong(Host.Claim::atMillis))
                .collect(Collectors.groupingBy(Host.Claim::nodeId));
        long[] sorted = ids().sorted().toArray();
        duplicates = IntStream.range(1, sorted.length)
                .filter(i -> sorted[i] == sorted[i - 1])
                .count();
    }

    LongStream ids() {
        return Arrays.stream(load.ids, 0, calls).filter(id -> id != 0);
    }

    int seconds() {
        return calls / load.rate;
    }

    boolean passed() {
        return duplicates == 0 && "".equals(load.firstFailure.get());
    }

    /** For each host, its IDs in each second. */
    SortedMap<String, int[]> idsByHost() {
        SortedMap<String, int[]> counts = new TreeMap<>();
        for (int call = 0; call < calls; call++) {
            if (load.ids[call] != 0) {
                counts.computeIfAbsent(hostOf(Layout.DEFAULT.decode(load.ids[call])), host -> new int[seconds()])[
                        call / load.rate]++;
            }
        }
        return counts;
    }

    double latencyMillis(int second, double quantile) {
        return quantile(load.latencyMicros, IntStream.range(second * load.rate, (second + 1) * load.rate), quantile)
                / 1000.0;
    }

    String summary() {
        int firstCall = episodes.isEmpty() ? 0 : callAt(episodes.get(0).to);
        BitSet calm = new BitSet();
        calm.set(0, calls);
        episodes.forEach(episode -> calm.clear(callAt(episode.from), callAt(episode.to)));
        StringBuilder text = new StringBuilder(
                """
                %,d IDs in %d s: %d duplicates, %d failed calls. %s

                | stretch | seconds | median ms | p99 ms | slowest ms | most out of order, ms |
                |---|--:|--:|--:|--:|--:|
                """.formatted(ids().count(), seconds(), duplicates, load.failures.get(), load.firstFailure.get()));
        text.append(row("**outside faults**", calm::stream));
        text.append(row("**all after the warm-up**", () -> IntStream.range(firstCall, calls)));
        episodes.forEach(episode ->
                text.append(row(episode.name, () -> IntStream.range(callAt(episode.from), callAt(episode.to)))));
        return text.toString();
    }

    private String row(String name, Supplier<IntStream> which) {
        return String.format(
                Locale.ROOT,
                "| %s | %.0f | %.2f | %.2f | %.0f | %d |%n",
                name,
                (double) which.get().count() / load.rate,
                quantile(load.latencyMicros, which.get(), 0.5) / 1000.0,
                quantile(load.latencyMicros, which.get(), 0.99) / 1000.0,
                quantile(load.latencyMicros, which.get(), 1) / 1000.0,
                quantile(load.disorderMillis, which.get(), 1));
    }

    private int callAt(double seconds) {
        return (int) Math.min(calls, seconds * load.rate);
    }

    private String hostOf(DecodedId id) {
        String host = "unknown";
        for (Host.Claim claim : claimsByNodeId.getOrDefault(id.node(), List.of())) {
            host = claim.atMillis() <= id.time().toEpochMilli() ? claim.host() : host;
        }
        return host;
    }

    private static int quantile(int[] values, IntStream which, double quantile) {
        int[] sorted = which.map(call -> values[call]).sorted().toArray();
        return sorted.length == 0 ? 0 : sorted[(int) Math.ceil(quantile * sorted.length) - 1];
    }
}
