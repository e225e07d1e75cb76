package io.mintmark.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs rounds in which every contender has a turn, and keeps their figures. */
final class Scoreboard {
    /** The layout's cap on one lane, in millions of IDs a second. */
    static final double LANE = 4.096;

    interface Round {
        void play() throws Exception;
    }

    final int rounds;
    private final Map<String, List<Double>> figures = new LinkedHashMap<>();
    private final Map<String, String> units = new HashMap<>();
    private final List<Comparison> comparisons = new ArrayList<>();
    private boolean warm = true;

    Scoreboard(int rounds) {
        this.rounds = rounds;
    }

    void play(int warmUps, Round round) throws Exception {
        for (int i = -warmUps; i < rounds; i++) {
            warm = i >= 0;
            System.err.println(warm ? "round " + (i + 1) + " of " + rounds : "warming up");
            round.play();
        }
    }

    void score(String name, double value, String unit) {
        if (warm) {
            figures.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
            units.put(name, unit);
        }
    }

    void score(String name, Load.Result result) {
        score(name, result.perSecond() / 1e3, "thousand/s");
        score(name + ", p99", result.p99Millis(), "ms");
    }

    Spread get(String name) {
        return new Spread(requireNonNull(figures.get(name), name));
    }

    Spread ratio(String name, String peer) {
        return get(name).over(get(peer));
    }

    void atLeast(double target, String what, Spread measured) {
        comparisons.add(new Comparison(what, measured, true, target));
    }

    void atMost(double target, String what, Spread measured) {
        comparisons.add(new Comparison(what, measured, false, target));
    }

    void compare(String name, String peer) {
        atLeast(Double.NaN, name + " ÷ " + peer, ratio(name, peer));
    }

    List<Comparison> comparisons() {
        return List.copyOf(comparisons);
    }

    String tables() {
        StringBuilder tables = new StringBuilder("| Figure | Median (range) | Unit |\n|---|--:|---|\n");
        figures.keySet().forEach(name -> tables.append(row(name, get(name), units.getOrDefault(name, ""))));
        if (!comparisons.isEmpty()) {
            tables.append("\n| Comparison | Median (range) | Target | |\n|---|--:|--:|---|\n");
        }
        for (Comparison each : comparisons) {
            String verdict = each.holds() ? "held" : "**missed**";
            tables.append(
                    each.hasTarget()
                            ? row(each.what(), each.measured(), each.goal(), verdict)
                            : row(each.what(), each.measured(), "", ""));
        }
        return tables.toString();
    }

    private static String row(Object... cells) {
        return Stream.of(cells).map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
