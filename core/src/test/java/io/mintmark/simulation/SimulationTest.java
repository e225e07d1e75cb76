package io.mintmark.simulation;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs {@code simulation.seeds} seeds from {@code simulation.first} on, or fewer if {@code simulation.seconds} run out.
 * {@code simulation.replay} runs one seed and prints its whole trace.
 */
class SimulationTest {
    private static final int TRACE_LINES = 30;
    private static final int BLOCK = 500;

    @Test
    @Timeout(value = 24, unit = TimeUnit.HOURS)
    void noIdRepeatsAndEveryBoxRecovers() {
        Long replay = Long.getLong("simulation.replay");
        if (replay != null) {
            List<String> trace = traceOf(replay);
            trace.forEach(System.out::println);
            simulate(replay);
            return;
        }
        long first = Long.getLong("simulation.first", 0);
        long end = first + Long.getLong("simulation.seeds", 2000);
        long limitNanos = SECONDS.toNanos(Long.getLong("simulation.seconds", Long.MAX_VALUE));
        long startNanos = System.nanoTime();
        Map<Sight, Long> sights = new EnumMap<>(Sight.class);
        long simulatedMillis = 0;
        long withFewHandOvers = 0;
        long next = first;
        for (; next < end && System.nanoTime() - startNanos < limitNanos; next = Math.min(end, next + BLOCK)) {
            for (World world : LongStream.range(next, Math.min(end, next + BLOCK))
                    .parallel()
                    .mapToObj(SimulationTest::simulate)
                    .toList()) {
                world.sights.forEach((sight, count) -> sights.merge(sight, count[0], Long::sum));
                simulatedMillis += world.nowMillis - World.START_MILLIS;
                withFewHandOvers += world.count(Sight.HAND_OVER) < Simulation.MIN_HAND_OVERS ? 1 : 0;
            }
        }
        System.out.printf(
                "seeds %d to %d: %.1f simulated days; %d seeds had few hand-overs%n",
                first, next - 1, simulatedMillis / 86_400_000.0, withFewHandOvers);
        sights.forEach((sight, count) -> System.out.printf(
                "%,15d  %s%n", count, sight.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        assertThat(sights)
                .as("how often each fault and rare branch was reached")
                .allSatisfy((sight, count) -> assertThat(count > 0 || !sight.isRequired())
                        .as(sight.name())
                        .isTrue());
        assertThat(withFewHandOvers).isLessThan((next - first) / 10);
    }

    @Test
    void aSeedDecidesEverything() {
        assertThat(traceOf(7)).hasSizeGreaterThan(20).isEqualTo(traceOf(7)).isNotEqualTo(traceOf(8));
    }

    private static World simulate(long seed) {
        Simulation simulation = new Simulation(seed, null);
        try {
            simulation.run();
            return simulation.world;
        } catch (AssertionError | RuntimeException failure) {
            List<String> trace = traceOf(seed);
            throw new AssertionError(
                    "seed " + seed + " failed: " + failure.getMessage() + "\n" + trace.get(0) + "\n    ...\n"
                            + String.join("\n", trace.subList(Math.max(1, trace.size() - TRACE_LINES), trace.size()))
                            + "\nReplay it with: mvn -pl core test -Dtest=SimulationTest -Dsimulation.replay="
                            + seed,
                    failure);
        }
    }

    private static List<String> traceOf(long seed) {
        List<String> trace = new ArrayList<>();
        try {
            new Simulation(seed, trace).run();
        } catch (AssertionError | RuntimeException failure) {
            trace.add("ended by " + failure.getClass().getSimpleName());
        }
        return trace;
    }
}
