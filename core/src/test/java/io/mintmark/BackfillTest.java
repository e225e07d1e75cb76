package io.mintmark;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.config.Options;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.LeaseRecord;
import io.mintmark.store.MemoryStore;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The registry is born at 2027-01-01T00:00:00Z. A data centre has 8 node ids, with 16 IDs a millisecond each. */
class BackfillTest {
    private static final Layout LAYOUT = Layout.parse("time=41,node=4,sequence=4,epoch=2020-01-01T00:00:00Z");
    private static final Instant BIRTH = Instant.ofEpochMilli(T);
    private static final Instant OLD = Instant.parse("2024-02-29T12:00:00Z");

    private final ManualClock clock = new ManualClock();
    private final MemoryStore store = new MemoryStore(clock::wallMillis);

    @TempDir
    Path folder;

    @Test
    void timesInAnyOrderGetDistinctIdsThatAreLateOnlyIfAllBeforeAreFull() {
        long seed = new Random().nextLong();
        System.out.println("seed " + seed);
        Random random = new Random(seed);
        Backfill backfill = born().backfill();
        Set<Long> ids = new HashSet<>();
        long late = 0;
        long latest = 0;
        for (int i = 0; i < 30_000; i++) {
            Instant time = OLD.plusMillis(random.nextBoolean() ? random.nextInt(1000) : random.nextInt(1_000_000));
            DecodedId id = LAYOUT.decode(backfill.nextId(time.plusNanos(999_999)));
            long lateMillis = Duration.between(time, id.time()).toMillis();
            assertThat(ids.add(id.id()) && id.node() == backfill.nodeId() && lateMillis >= 0)
                    .isTrue();
            for (long back = 1; back <= lateMillis; back++) {
                assertThat(ids.contains((id.id() - (back << 8)) | 15)).isTrue();
            }
            late += Long.signum(lateMillis);
            latest = Math.max(latest, lateMillis);
        }
        assertThat(backfill.lateCount()).isPositive().isEqualTo(late);
        assertThat(backfill.maxLateness()).hasMillis(latest);
    }

    @Test
    void aMillionRowsOfOneDateAscendWithinASecondAndQuietOnesSpreadOverShards() {
        Backfill backfill = box(store)
                .layout(Layout.DEFAULT)
                .assumeNew(true)
                .datacenter(0)
                .openRegistry()
                .backfill();
        long[] ids =
                LongStream.generate(() -> backfill.nextId(OLD)).limit(1_000_000).toArray();
        assertThat(ids).isSorted();
        assertThat(LongStream.of(ids).distinct().count()).isEqualTo(ids.length);
        assertThat(Layout.DEFAULT.decode(ids[ids.length - 1]).time()).isEqualTo(OLD.plusMillis(244));
        assertThat(LongStream.range(1, 1000)
                        .map(n -> backfill.nextId(OLD.plusSeconds(n)) % 16)
                        .distinct())
                .hasSize(16);
    }

    @Test
    void noIdIsDatedOutsideThePastEvenByRowsThatSpill() {
        Backfill backfill = born().backfill();
        assertThat(backfill.before()).isEqualTo(BIRTH);
        assertThat(LAYOUT.decode(backfill.nextId(LAYOUT.epoch())).time()).isEqualTo(LAYOUT.epoch());
        assertRefused(backfill, LAYOUT.epoch().minusNanos(1), "earlier epoch");
        assertRefused(backfill, Instant.MIN, "earlier epoch");
        assertRefused(backfill, BIRTH, "ordinary ID");
        assertRefused(backfill, Instant.MAX, "ordinary ID");

        List<Instant> given = new ArrayList<>();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Stream.generate(() -> backfill.nextId(BIRTH.minusMillis(2)))
                        .limit(33)
                        .forEach(id -> given.add(LAYOUT.decode(id).time())))
                .withMessageContaining("is full");
        assertThat(given).containsOnly(BIRTH.minusMillis(2), BIRTH.minusMillis(1));
    }

    /** After a restart of the store, the box has a spare id, whose floor is otherwise 10 s before the fence. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSlowBoxMintsNothingBeforeTheBirthAndARightOneDoesNotWait(boolean restarted) throws Exception {
        born();
        assertThat(Header.parse(store.read("header")).notBeforeMillis())
                .as("for released boxes")
                .isEqualTo(T - 1);
        store.era = restarted ? "2" : "1";
        clock.step(-5000);
        try (Mintmark slow = box(store).datacenter(0).start()) {
            while (slow.status().mintUntil() == null) {
                Thread.sleep(5);
            }
            clock.set(T - 1);
            assertThatThrownBy(slow::nextId).hasMessageStartingWith("no_lease");
            clock.set(T);
            assertThat(LAYOUT.decode(slow.nextId()).time()).isEqualTo(BIRTH);
        }
    }

    @Test
    void aFileRegistryThatABoxMadeKnowsItsBirthAndRepairLowersOneThatIsAYearAhead() {
        Mintmark.Builder file = box(store).registry("file:" + folder);
        clock.step(Duration.ofDays(365).toMillis());
        try (Mintmark first = file.open()) {
            assertThat(file.openRegistry().backfill().before())
                    .isEqualTo(LAYOUT.decode(first.nextId()).time());
        }
        clock.set(T - 1);
        assertThat(file.openRegistry().repair()).map(Registry.Damage::key).contains("header");
        clock.set(T);
        try (Mintmark next = file.open()) {
            assertThat(LAYOUT.decode(next.nextId()).time()).isEqualTo(BIRTH);
        }
        assertThat(file.openRegistry().backfill().before()).isEqualTo(BIRTH);
    }

    @Test
    void eachPastIsTakenOnceAndNeverThatOfAnIdThatWasReserved() {
        Registry registry = born();
        registry.reserve(List.of(0, 1));
        // As a release that knows no backfill reserves, and as a damaged record reads.
        store.entries.put("node-2", LeaseRecord.reserving(0, 9).encode());
        store.entries.put("node-3", LeaseRecord.reserving(0, 9).encode());
        store.entries.put("past-4", "junk");
        registry.unreserve(List.of(1, 2));

        assertThat(takeAll(registry)).containsExactlyInAnyOrder(5, 6, 7);
        registry.unreserve(List.of(3));
        assertThatThrownBy(registry::backfill).hasMessageContaining("all 8 have been used");
        clock.pass(31_000);
        assertThat(registry.findDamage()).isEmpty();
        assertThat(registry.check()).allMatch(Registry.Check::holds);
        assertThat(registry.nodes().free()).isEqualTo(Map.of(0, 7));
    }

    @Test
    void aDiscardedPastIsTakenAgainUnlessItWasReservedMeanwhile() {
        Registry registry = born();
        Backfill failed = registry.backfill();
        Backfill reserved = registry.backfill();
        registry.reserve(List.of(reserved.nodeId()));
        registry.unreserve(List.of(reserved.nodeId()));
        failed.discard();
        reserved.discard();
        assertThatIllegalStateException().isThrownBy(() -> failed.nextId(OLD));
        assertThat(takeAll(registry)).hasSize(7).doesNotContain(reserved.nodeId());
        failed.discard();
        assertThat(takeAll(registry)).isEmpty();
    }

    @Test
    void aPastWhoseWriteGotNoReplyOrThatARivalTookIsNotUsed() {
        born();
        assertThatThrownBy(beforeTaking(key -> {
                    store.entries.put(key, "landed");
                    throw StoreException.temporary("no answer");
                })::backfill)
                .hasMessageContaining("no answer");
        assertThatThrownBy(beforeTaking(key -> store.era = "2")::backfill).hasMessageContaining("run this again");
        clock.pass(42_001);
        assertThatThrownBy(beforeTaking(key -> store.entries.put(key, "rival"))::backfill)
                .hasMessageContaining("no node id");
    }

    @Test
    void timesUpToTheBoundOfInitAboveNeedTheUsersWord() {
        Registry registry = box(store).datacenter(0).assumeNew(true).openRegistry();
        registry.initAbove(LAYOUT.range(OLD, OLD).fromId());
        Backfill backfill = registry.backfill();
        assertRefused(backfill, OLD, "--ignore-above");
        assertThat(backfill.nextId(OLD.plusMillis(1))).isPositive();
        assertThat(registry.backfill(null, true).nextId(OLD)).isPositive();
    }

    @Test
    void aReleasedRegistryIsToldItsBirthWhichThenBindsEveryBox() {
        store.entries.put("header", new Header("%016x".formatted(1), LAYOUT.fields(), List.of(0), 6000, 0).encode());
        store.entries.put("node-0", new LeaseRecord(T - 1000, "", 9).encode());
        store.entries.put("node-1", new LeaseRecord(T + 5000, "running", 9).encode());
        store.entries.put("node-2", "junk");
        Registry registry = box(store).openRegistry();
        assertThatIllegalArgumentException().isThrownBy(registry::backfill).withMessageContaining("pass --before");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.backfill(BIRTH, false))
                .withMessageContaining("too late");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.backfill(BIRTH.plusMillis(1), false))
                .withMessageContaining("out of range");

        Backfill first = registry.backfill(OLD, false);
        assertRefused(first, OLD, "ordinary ID");
        long floorMillis = OLD.toEpochMilli() - 1;
        assertThat(Header.parse(store.read("header")))
                .isEqualTo(new Header("%016x".formatted(1), LAYOUT.fields(), List.of(0), 6000, floorMillis));
        assertThat(store.read("node-" + first.nodeId())).startsWith("mintUntil=" + floorMillis + " holder= ");
        assertThat(registry.backfill().nextId(OLD.minusMillis(1))).isPositive();
        assertThat(takeAll(registry))
                .as("never leased first; not held, not corrupt")
                .hasSize(4)
                .endsWith(0)
                .doesNotContain(1, 2);
    }

    @Test
    void aStoreThatABoxFoundEmptyOrThatStillHasLeasesHasNoBirth() throws Exception {
        box(store).datacenter(0).open().close();
        clock.pass(42_001);
        assertThatIllegalArgumentException()
                .isThrownBy(box(store).openRegistry()::backfill)
                .withMessageContaining("at most " + BIRTH);

        Files.writeString(folder.resolve("node-0"), new LeaseRecord(T, "", 9).encode());
        assertThatIllegalArgumentException()
                .isThrownBy(box(store).registry("file:" + folder).openRegistry()::backfill)
                .withMessageContaining("pass --before");
    }

    @Test
    void rightAfterInitItWaitsUntilTheRegistryHasSettled() {
        Registry registry = box(store).datacenter(0).openRegistry();
        assertThatThrownBy(registry::backfill).hasMessageContaining("no registry here");
        registry.init();
        Thread.currentThread().interrupt();
        assertThatThrownBy(registry::backfill).hasMessageContaining("while it was settling");
        assertThat(Thread.interrupted()).isTrue();
        clock.pass(42_001);
        assertThat(registry.backfill().before()).isEqualTo(BIRTH);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterAWipeARunningBoxKeepsBackfillsOutOfWhatWasForgotten(boolean initAgain) throws Exception {
        Registry registry = born();
        try (Mintmark survivor =
                box(store).datacenter(0).lease(Duration.ofSeconds(6)).open()) {
            Instant mintUntil = survivor.status().mintUntil();
            store.entries.clear();
            if (initAgain) {
                clock.pass(1000);
                born();
            }
            clock.pass(2000);
            while (mintUntil.equals(survivor.status().mintUntil())) {
                Thread.sleep(5);
            }
        }
        clock.pass(60_000);
        assertThatIllegalArgumentException().isThrownBy(registry::backfill).withMessageContaining("pass --before");
        assertRefused(registry.backfill(BIRTH, false), OLD, "as far back as the registry remembers");
    }

    @Test
    void aBackfillStaysInItsDataCentreWhichCanThenNotBeRemoved() {
        born();
        Registry second = box(store).datacenter(1).openRegistry();
        assertThatThrownBy(second::backfill).hasMessageContaining("does not serve data centre 1");
        second.init();
        assertThatIllegalArgumentException()
                .isThrownBy(box(store).openRegistry()::backfill)
                .withMessageContaining("--datacenter");
        assertThat(takeAll(second)).containsExactlyInAnyOrder(8, 9, 10, 11, 12, 13, 14, 15);
        assertThatThrownBy(second::removeDatacenter).hasMessageContaining("backfilled");
    }

    @Test
    void aMoveCarriesOverTheBirthAndTheTakenPasts() {
        Registry old = born();
        old.reserve(List.of(0));
        old.unreserve(List.of(0));
        int taken = old.backfill().nodeId();
        Registry fresh = box(new MemoryStore(clock::wallMillis)).openRegistry();
        assertThatThrownBy(beforeTaking(key -> old.moveTo(fresh, false))::backfill)
                .hasMessageContaining("being moved");
        assertThatThrownBy(fresh::backfill).hasMessageContaining("being moved");
        old.moveTo(fresh, true);

        assertThatThrownBy(old::backfill).hasMessageContaining("has moved");
        Backfill first = fresh.backfill();
        assertThat(first.before()).isEqualTo(BIRTH);
        first.discard();
        assertThat(takeAll(fresh)).hasSize(6).doesNotContain(0, taken);
    }

    private static void assertRefused(Backfill backfill, Instant time, String remedy) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> backfill.nextId(time))
                .withMessageContaining(remedy);
    }

    private static List<Integer> takeAll(Registry registry) {
        List<Integer> nodeIds = new ArrayList<>();
        assertThatThrownBy(
                        () -> Stream.generate(registry::backfill).limit(9).forEach(each -> nodeIds.add(each.nodeId())))
                .hasMessageContaining("is free for a backfill");
        return nodeIds;
    }

    private interface Fault {
        void at(String key) throws StoreException;
    }

    /** The registry, with something that happens just before each write of a past. */
    private Registry beforeTaking(Fault fault) {
        return box((Store) Proxy.newProxyInstance(
                        Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                            if (method.getName().equals("compareAndSet")
                                    && arguments[0].toString().startsWith("past-")) {
                                fault.at(arguments[0].toString());
                            }
                            return method.invoke(store, arguments);
                        }))
                .openRegistry();
    }

    private Registry born() {
        box(store).datacenter(0).assumeNew(true).openRegistry().init();
        return box(store).openRegistry();
    }

    private Mintmark.Builder box(Store kept) {
        Options options = new Options();
        options.clock = clock;
        return new Mintmark.Builder(options).layout(LAYOUT).store(kept);
    }
}
