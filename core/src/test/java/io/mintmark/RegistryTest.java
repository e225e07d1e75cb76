package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.internal.result.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reservations and bounds, on a clock that stands at 2027-01-01T00:00:00Z until it is stepped. */
class RegistryTest {
    private static final long X = 2138787284382666759L;

    private static final long YEAR_MILLIS = Duration.ofDays(365).toMillis();

    private final ManualClock clock = new ManualClock();

    @TempDir
    Path folder;

    @Test
    void aHeldOrUnknownNodeIdCannotBeReserved() {
        try (Mintmark holder = box().nodeId(3).open()) {
            Registry registry = box().openRegistry();

            assertThatThrownBy(() -> registry.reserve(List.of(2, 3)))
                    .hasMessageContaining("held by " + holder.status().holder());
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> registry.reserve(List.of(4, 1024)))
                    .withMessageContaining("0 to 1023");
            assertThat(registry.nodes().inUse()).map(Registry.Node::nodeId).containsExactly(3);
        }
    }

    @Test
    void undoingAReservationKeepsItsBoundAndWaitsALease() {
        clock.step(3_600_000);
        try (Mintmark ahead = box().nodeId(3).open()) {
            ahead.nextId();
        }
        clock.step(-3_600_000);
        Registry registry = box().openRegistry();

        registry.reserve(List.of(3, 4, 4));
        registry.unreserve(List.of(3, 4, 5));

        assertThat(registry.nodes().inUse())
                .containsExactly(
                        new Registry.Node(new Results.Node(3, 0, null, Instant.parse("2027-01-01T01:00:00Z"), false)),
                        new Registry.Node(new Results.Node(4, 0, null, Instant.parse("2027-01-01T00:00:30Z"), false)));
    }

    @Test
    void everyIdIsAboveTheBound() throws InterruptedException {
        long bound = (X + (10_000L << 22)) | ((1 << 22) - 1);
        box().openRegistry().initAbove(bound);

        try (Mintmark box = box().start()) {
            clock.step(10_000);
            assertThatThrownBy(box::nextId).hasMessageStartingWith("no_lease");
            clock.step(1);
            box.awaitReady();

            assertThat(box.nextId()).isGreaterThan(bound);
            assertThat(box().openRegistry().initAbove(bound).notBefore())
                    .as("run twice")
                    .isEqualTo("2027-01-01T00:00:10Z");
            assertThatThrownBy(() -> box().openRegistry().initAbove(bound + (1L << 22)))
                    .hasMessageContaining("stop all boxes");
            assertThat(box().openRegistry().init().notBefore()).isEqualTo("2027-01-01T00:00:10Z");
        }
    }

    @Test
    void aBoundThatIsYearsAwayIsRefusedWithItsDate() {
        assertThatThrownBy(() -> box().openRegistry().initAbove(3922617683253657600L))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("2040-06-23");
        assertThat(folder.resolve("header")).doesNotExist();
    }

    @Test
    void allWhoAskABoxForTheNodeIdsShareOneListing() throws IOException {
        try (Mintmark box = box().nodeId(3).open()) {
            Registry.Nodes first = box.nodes(Duration.ofHours(1)).join();
            box().openRegistry().reserve(List.of(4));

            assertThat(box.nodes(Duration.ofHours(1)).join()).isSameAs(first);
            assertThat(box.nodes(Duration.ZERO).join().free()).isEqualTo(Map.of(0, 510));
        }
    }

    @Test
    void aDataCentreThatWasAddedByMistakeIsRemovedUntilOneOfItsIdsIsLeased() {
        box().datacenter(1).openRegistry().init();
        Registry mistaken = box().datacenter(0).openRegistry();
        mistaken.init();
        assertThat(mistaken.removeDatacenter().datacenters()).containsExactly(1);
        assertThatThrownBy(box().datacenter(1).openRegistry()::removeDatacenter)
                .hasMessageContaining("nothing to undo");

        mistaken.init();
        box().nodeId(511).open().close();
        assertThatThrownBy(mistaken::removeDatacenter)
                .hasMessageContaining("node id 511 of data centre 0 has been leased");
        assertThat(mistaken.describe().datacenters()).containsExactly(0, 1);
    }

    @Test
    void aBoundThatWasNotReleasedIsRepairedOnlyToTheSettlingTime() throws IOException {
        Registry registry = box().openRegistry();
        registry.init();
        Files.writeString(folder.resolve("node-3"), new LeaseRecord(ManualClock.T + YEAR_MILLIS, "web-1", 9).encode());
        Files.writeString(folder.resolve("node-4"), "junk");
        try (Mintmark patient = box().nodeId(5).lease(Duration.ofHours(1)).open()) {
            assertThat(registry.repair())
                    .map(Registry.Damage::risk)
                    .anyMatch(risk -> risk.contains("stop web-1 first"));
            assertThat(registry.nodes().inUse())
                    .map(Registry.Node::mintUntil)
                    .containsExactly(
                            Instant.parse("2027-01-01T00:00:42Z"),
                            Instant.parse("2027-01-01T00:00:42Z"),
                            patient.status().mintUntil());
        }
    }

    @Test
    void aFloorAYearAheadIsRepaired() {
        clock.step(YEAR_MILLIS);
        box().openRegistry().initAbove(X + (YEAR_MILLIS << 22));
        clock.step(-YEAR_MILLIS);
        assertThat(box().openRegistry().repair()).map(Registry.Damage::key).containsExactly("header");
        assertThat(box().openRegistry().describe().notBefore()).isEqualTo("2027-01-01T00:00:00Z");
    }

    @Test
    void aClosedBoxListsNothing() {
        Mintmark box = box().open();
        box.close();

        assertThatThrownBy(box.nodes(Duration.ZERO)::join).hasCauseInstanceOf(RegistryException.class);
    }

    private Mintmark.Builder box() {
        Options options = new Options();
        options.clock = clock;
        return new Mintmark.Builder(options).registry("file:" + folder);
    }
}
