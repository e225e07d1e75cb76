package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.result.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Registries that commit 2eb239c wrote, in format 1. Every later release must open them, and leave them fit for it. */
class ReleasedRegistryTest {
    private static final long RECORDED_MILLIS = 1_799_082_717_239L;

    // What that release accepts under the only keys that it reads.
    private static final String HEADER = "format=1 notBefore=\\d{1,18} longestLease=\\d{1,9} datacenters=(0|1|0,1)"
            + " layout=[!-~]{1,200} registry=[0-9a-f]{16}";
    private static final String RECORD = "mintUntil=(0|[1-9]\\d{0,17}) holder=[!-~]{0,300} token=[0-9a-f]{16}";

    private final ManualClock clock = new ManualClock();

    @TempDir
    Path folder;

    @Test
    void everyRecordOpensAndKeepsItsMeaning() throws IOException {
        Map<String, String> recorded = load("busy");
        Registry.Nodes nodes = box().openRegistry().nodes();
        assertThat(nodes.registry())
                .extracting(
                        Registry.Description::id, Registry.Description::datacenters, Registry.Description::longestLease)
                .containsExactly("80e4e0b6d0d07749", List.of(0, 1), Duration.ofMinutes(2));
        assertThat(nodes.inUse())
                .containsExactly(
                        new Registry.Node(
                                new Results.Node(7, 0, null, Instant.ofEpochMilli(1_799_082_833_395L), false)),
                        new Registry.Node(
                                new Results.Node(354, 0, null, Instant.parse("9999-12-31T23:59:59.999Z"), true)),
                        new Registry.Node(new Results.Node(
                                500, 0, "vm/11922/d5fc", Instant.ofEpochMilli(1_799_082_744_587L), false)),
                        new Registry.Node(new Results.Node(
                                600, 1, "vm/11923/70e5", Instant.ofEpochMilli(1_799_082_834_644L), false)));

        try (Mintmark box = box().open()) {
            assertThat(box.layout().decode(box.nextId()).node())
                    .isBetween(448, 511)
                    .isNotEqualTo(500);
            assertThat(box.status().registryId()).isEqualTo("80e4e0b6d0d07749");
            assertThat(box.status().registryCreated()).isNull();
            assertThat(box.status().settling().reason()).contains("no record of its store's era");
        }
        assertThat(stored()).containsAllEntriesOf(recorded);

        clock.pass(42_001);
        try (Mintmark pinned = box().nodeId(3).open()) {
            assertThat(pinned.layout().decode(pinned.nextId()).node()).isEqualTo(3);
        }
        assertThatTheReleaseCanReadIt();
    }

    @Test
    void theBoundOfInitAboveHolds() throws IOException, InterruptedException {
        load("above");
        try (Mintmark box = box().start()) {
            while (box.status().mintUntil() == null) {
                Thread.sleep(5);
            }
            clock.set(1_799_082_736_839L);
            assertThatThrownBy(box::nextId).hasMessageStartingWith("no_lease");
            clock.step(1);
            assertThat(box.nextId()).isPositive();
        }
    }

    @Test
    void theReleaseCanReadARegistryThatThisOneCreated() throws IOException {
        try (Mintmark box = box().lanes(2).open()) {
            box.nextId();
            box().datacenter(1).openRegistry().init();
            box().openRegistry().reserve(List.of(511));
            assertThatTheReleaseCanReadIt();
        }
        assertThatTheReleaseCanReadIt();
    }

    private void assertThatTheReleaseCanReadIt() throws IOException {
        Map<String, String> stored = stored();
        assertThat(stored.get("header")).matches(HEADER);
        stored.keySet().removeIf(key -> !key.startsWith("node-"));
        assertThat(stored.values()).isNotEmpty().allMatch(record -> record.matches(RECORD));
    }

    private Map<String, String> load(String name) throws IOException {
        clock.set(RECORDED_MILLIS);
        for (String line : Files.readAllLines(Path.of("src/test/resources/released/format-1-" + name + ".txt"))) {
            String[] entry = line.split(" ", 2);
            Files.writeString(folder.resolve(entry[0]), entry[1] + "\n");
        }
        return stored();
    }

    private Map<String, String> stored() throws IOException {
        Map<String, String> stored = new HashMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                stored.put(file.getFileName().toString(), Files.readString(file).strip());
            }
        }
        return stored;
    }

    private Mintmark.Builder box() {
        Options options = new Options();
        options.clock = clock;
        return new Mintmark.Builder(options).registry("file:" + folder);
    }
}
