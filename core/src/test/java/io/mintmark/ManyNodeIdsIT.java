package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Goes through all the node ids of a data centre on a file registry, which syncs each write. */
class ManyNodeIdsIT {
    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();

    private final ManualClock clock = new ManualClock();

    @TempDir
    Path folder;

    @Test
    void aFullDataCentreLeavesAReservedNodeIdAlone() {
        Registry registry = box().openRegistry();
        registry.init();
        registry.reserve(List.of(354));
        List<Mintmark> boxes =
                Stream.generate(() -> box().lanes(64).open()).limit(8).toList();
        try {
            assertThat(boxes)
                    .flatMap(box -> box.status().nodeIds())
                    .hasSize(511)
                    .doesNotContain(354);
            assertThat(registry.nodes().inUse())
                    .filteredOn(Registry.Node::reserved)
                    .map(Registry.Node::nodeId)
                    .containsExactly(354);
        } finally {
            boxes.forEach(Mintmark::close);
        }
    }

    @Test
    void nodeIdsThatAClockAYearAheadUsedUpAreRepaired() {
        Registry registry = box().openRegistry();
        registry.init();
        registry.reserve(List.of(600));
        clock.step(YEAR_MILLIS);
        List<Mintmark> ahead =
                Stream.generate(() -> box().lanes(64).open()).limit(8).toList();
        ahead.forEach(Mintmark::nextId);
        ahead.forEach(Mintmark::close);
        clock.step(-YEAR_MILLIS);
        assertThat(registry.nodes().free()).isEqualTo(Map.of(0, 0));
        assertThat(registry.check())
                .filteredOn(check -> !check.holds())
                .map(Registry.Check::name)
                .containsExactly("node ids", "records");

        assertThat(registry.findDamage())
                .hasSize(512)
                .allMatch(damage ->
                        damage.problem().contains("2028-01-01") && damage.risk().contains("minted again"))
                .isEqualTo(registry.repair());
        clock.pass(1);
        try (Mintmark box = box().open()) {
            assertThat(box.layout().decode(box.nextId()).time()).isEqualTo("2027-01-01T00:00:00.001Z");
        }
        assertThat(registry.findDamage()).isEmpty();
    }

    @Test
    void aGeneratorPerCallNeverRepeatsAnIdOrRunsOutOfNodeIds() {
        Set<Long> ids = new HashSet<>();
        List<String> logged = new CopyOnWriteArrayList<>();
        Logger log = Logger.getLogger("io.mintmark");
        // Records each line, and keeps it off the console.
        log.setFilter(line -> !logged.add(line.getLevel() + " " + line.getMessage()));
        try {
            for (int i = 0; i < 2000; i++) {
                try (Mintmark box =
                        Mintmark.builder().registry("file:" + folder).open()) {
                    ids.add(box.nextId());
                }
            }
        } finally {
            log.setFilter(null);
        }
        assertThat(ids).hasSize(2000);
        assertThat(folder.toFile().list())
                .filteredOn(name -> name.startsWith("node-"))
                .hasSizeBetween(257, 512);
        assertThat(logged).isNotEmpty().noneMatch(line -> line.contains("not ready") || line.startsWith("WARNING"));
    }

    private Mintmark.Builder box() {
        Options options = new Options();
        options.clock = clock;
        return new Mintmark.Builder(options).registry("file:" + folder);
    }
}
