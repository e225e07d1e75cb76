package io.mintmark.internal.lease;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Alarm.Kind;
import io.mintmark.Layout;
import io.mintmark.RegistryException;
import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.lease.Fence.Cause;
import io.mintmark.internal.lease.LeaseConfig.IfEmpty;
import io.mintmark.internal.mint.Grant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule for a store that forgets. The registry is settled at first, and node ids 14 and 15 are spare. */
class ForgettingTest extends LeaseFixture {
    private static final Layout SIXTEEN_NODE_IDS = Layout.parse("time=41,node=5,sequence=4,epoch=2020-01-01T00:00:00Z");

    private final List<Rig> boxes = new ArrayList<>();
    private Map<String, String> backup;

    @BeforeEach
    void prepare() {
        init(0, 30_000, true, 0);
        backup = store.list();
    }

    @Test
    void aNewcomerInANewEraGetsASpareIdAtOnceAndMovesOnWithNoRefusal() {
        backup.replaceAll((key, value) -> value.replace("=" + (T - 1), "=" + (T - 60_000))); // An earlier birth.
        restore(backup);
        Rig newcomer = start(config(null), 3);
        int spare = newcomer.nodeId();
        assertThat(newcomer.grant()).isEqualTo(new Grant(spare, T - 10_000, T + 30_000));
        assertThat(spare).isIn(14, 15);
        assertThat(newcomer.view().lastFailure()).isNull();
        assertThat(newcomer.log.get(1))
                .isEqualTo(
                        "the registry is settling until 2027-01-01T00:00:42Z, because its store was restarted, failed over or restored");

        live(42_000);
        assertThat(newcomer.nodeId()).isEqualTo(spare);
        live(250);
        assertThat(newcomer.view().held())
                .hasSize(3)
                .allMatch(grant -> grant.nodeId() < 14 && grant.floorMillis() == T + 42_000);
        assertThat(record(spare))
                .extracting(LeaseRecord::holder, LeaseRecord::mintUntilMillis)
                .containsExactly("", T + 70_000);
        assertThat(newcomer.alarms).isEmpty();
        assertThat(newcomer.log).filteredOn(line -> line.contains("settling")).hasSize(1);
    }

    @Test
    void aSpareIdIsGrantedUntilALeaseAfterTheFenceAtMost() {
        init(0, 600_000, false, 0);
        restore(store.list());
        Rig newcomer = start(config(null, 0, 600_000), 1);
        assertThat(newcomer.grant().untilMillis()).isEqualTo(T + 72_000);
        assertThat(newcomer.millisUntilDue()).isEqualTo(10_000);

        live(20_000);
        restore(store.list());
        live(10_000);
        assertThat(newcomer.grant().untilMillis()).as("under a second fence").isEqualTo(T + 102_000);
    }

    @Test
    void withNoSpareIdFreeANewcomerWaitsAndSaysWhy() {
        restore(backup);
        start(config(null), 1);
        start(config(null), 1);
        assertThat(start(config(null), 1).view().lastFailure().detail())
                .contains("no spare one is free", "settling until");
    }

    @Test
    void aSettledRegistryGivesRestedIdsThenRestingOnesThenSpares() {
        IntStream.range(3, 14).forEach(nodeId -> put(nodeId, T + 999_000, "z"));
        put(0, T - 120_000, "z");
        put(1, T - 120_001, "z");
        put(2, T - 1, "");
        List<Integer> taken = IntStream.range(0, 4)
                .mapToObj(i -> start(config(null), 1).nodeId())
                .toList();
        assertThat(taken.subList(0, 3)).containsExactly(1, 2, 0);
        assertThat(taken.get(3)).isIn(14, 15);
    }

    @Test
    void aBoxKeepsItsSpareIdIfNoOtherIsFree() {
        IntStream.range(0, 14).forEach(nodeId -> put(nodeId, T + 999_000, "z"));
        restore(store.list());
        Rig newcomer = start(config(null), 1);
        int spare = newcomer.nodeId();
        live(200_000);
        assertThat(newcomer.nodeId()).isEqualTo(spare);
    }

    @Test
    void anIdIsFreeOnlyOnceTheStoresClockHasPassedItsBoundToo() {
        put(1, T, "z");
        Rig early = rig(config(1), 1, 0);
        early.clock.step(5000);
        early.run();
        assertThat(early.view().held()).isEmpty();

        put(1, T + 4999, "");
        early.clock.pass(1000);
        early.run();
        assertThat(early.grant().floorMillis()).as("unless it was released").isEqualTo(T + 4999);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void aSurvivorWritesItsRecordAgainAndFencesWhetherOrNotTheEraShowsTheLoss(String era) {
        Rig survivor = start(config(1), 1);
        Rig other = start(config(2), 1);
        live(10_000);
        Map<String, String> older = store.list();
        older.remove("node-1");
        live(15_000);
        restore(older);
        store.era = era;
        live(5000);
        assertThat(survivor.grant()).isEqualTo(new Grant(1, T - 1, T + 60_000));
        assertThat(other.grant()).isEqualTo(new Grant(2, T - 1, T + 60_000));
        assertThat(record(2).mintUntilMillis()).isEqualTo(T + 60_000);
        assertThat(boxes).allSatisfy(box -> assertThat(box.alarms).containsExactly(Kind.RECORD_WENT_BACKWARDS));
        assertThat(survivor.alarmMessages.get(0)).contains("is gone", "lost a confirmed write");
        assertThat(fence()).extracting(Fence::cause, Fence::untilMillis).containsExactly(Cause.LOST_WRITE, T + 72_000);
        assertThat(other.view().registry())
                .as("one fence serves both")
                .isEqualTo(survivor.view().registry());
    }

    @ParameterizedTest
    @CsvSource({"29000,true", "29001,false"})
    void aRecordThatIsWrittenAgainCountsOnlyIfTheGrantStillRanAfterTheWrite(long landsAtMillis, boolean counts) {
        Rig survivor = start(config(1), 1);
        restore(backup);
        pass(10_000);
        survivor.make(survivor.beforeWrite());
        Leases.Call again = survivor.beforeWrite();
        pass(landsAtMillis - 10_000);
        survivor.make(again);
        survivor.run();
        assertThat(survivor.view().held()).hasSize(counts ? 1 : 0);
        assertThat(survivor.alarms.contains(Kind.LEASE_LOST)).isEqualTo(!counts);
        assertThat(record(1).isReleased()).isEqualTo(!counts);
    }

    @Test
    void aBoxWhoseGrantRanOutDoesNotWriteOverAnotherRecord() {
        Rig late = start(config(1), 1);
        restore(backup);
        pass(31_000);
        late.run();
        assertThat(late.view().held()).isEmpty();
        assertThat(store.read("node-1")).isNull();
        assertThat(late.alarms).containsExactly(Kind.RECORD_WENT_BACKWARDS, Kind.LEASE_LOST);
    }

    @ParameterizedTest
    @CsvSource({"1,149000,true", "1,149001,false", "15,31000,false"})
    void afterALongRestartABoxJustRenewsWhileItsIdRests(int nodeId, long downMillis, boolean renews) {
        Rig box = start(config(nodeId), 1);
        pass(downMillis);
        restore(store.list());
        box.run();
        assertThat(box.mints()).isEqualTo(renews);
        assertThat(box.alarms).isEqualTo(renews ? List.of() : List.of(Kind.LEASE_LOST));
    }

    @Test
    void inTheSameEraABoxRenewsAfterAnyPause() {
        restore(backup);
        Rig box = start(config(1), 1);
        live(43_000, false);
        restore(store.list());
        live(20_000);
        pass(3_600_000);
        box.run();
        assertThat(box.mints()).isTrue();
        assertThat(box.alarms).isEmpty();
    }

    @Test
    void aBoxThatFindsARivalWhileItsGrantRunsStopsAtOnce() {
        Rig box = start(config(1), 1);
        pass(10_000);
        put(1, T + 30_001, "z");
        box.make(box.before(new Request.Read("node-1")::equals));
        assertThat(box.mints()).isFalse();
        assertThat(box.alarms).containsExactly(Kind.RECORD_WENT_BACKWARDS, Kind.LEASE_LOST);
        box.run();
        assertThat(fence().cause()).isEqualTo(Cause.LOST_WRITE);
    }

    @ParameterizedTest
    @CsvSource({"1,1,false", "1,2,true", "'','',true"})
    void aSuccessorIsMoreThanALostLeaseIfTheStoreMayHaveForgotten(String era, String nextEra, boolean doubtful) {
        store.entries.clear();
        store.era = era;
        init(0, 30_000, true, 0);
        Rig box = start(config(1), 1);
        pass(31_000);
        put(1, T + 61_000, "z");
        store.era = nextEra;
        box.run();
        assertThat(box.alarms.contains(Kind.RECORD_WENT_BACKWARDS)).isEqualTo(doubtful);
        assertThat(box.alarms).contains(Kind.LEASE_LOST);
    }

    @Test
    void aFenceIsDatedByAReadingTakenAfterItsMarkWasSeen() {
        restore(backup);
        Rig box = rig(config(null), 1, 0);
        Leases.Call mark = box.before(request -> request instanceof Request.Swap);
        box.clock.pass(100_000);
        storeMillis += 100_000;
        box.make(mark);
        assertThat(fence().isDated()).isFalse();
        box.run();
        assertThat(fence().untilMillis()).isEqualTo(T + 142_000);
    }

    @Test
    void aClaimCountsOnlyUnderTheFenceThatItWasChosenUnder() {
        Rig box = rig(config(null), 1, 0);
        Leases.Call claim = box.beforeWrite();
        restore(backup);
        box.make(claim);
        box.run();
        assertThat(box.nodeId()).isIn(14, 15);
        assertThat(box.alarms).isEmpty();
    }

    @Test
    void aBoxFencesOnceForEachEra() {
        Rig box = start(config(1), 1);
        for (int renewal = 1; renewal <= 10; renewal++) {
            store.era = "server" + renewal % 2;
            live(10_000);
        }
        assertThat(fence().fromMillis()).isEqualTo(T + 20_000);
        assertThat(box.alarms).isEmpty();
    }

    @Test
    void aDisputedClockDatesNoFenceAndStopsNoRenewal() {
        Rig box = start(config(1), 1);
        Rig pinned = start(config(1), 1);
        restore(store.list());
        storeMillis -= 3_600_000;
        live(60_000, false);
        assertThat(box.mints()).isTrue();
        assertThat(fence().isDated()).isFalse();
        assertThat(pinned.view().lastFailure().detail()).contains("has to be fenced", "3600s ahead");

        storeMillis += 3_600_000;
        live(1000, false);
        assertThat(fence().fromMillis()).isEqualTo(T + 61_000);
    }

    @Test
    void aFenceThatLiesTooFarAheadIsDatedAgain() {
        storeMillis = T + 86_400_000;
        restore(backup);
        init(0, 30_000, false, 0);
        storeMillis = T;
        assertThat(start(config(null), 1).mints()).isTrue();
        assertThat(fence()).extracting(Fence::cause, Fence::untilMillis).containsExactly(Cause.MISDATED, T + 42_000);
    }

    @Test
    void aMarkThatARestoreBringsBackIsMadeAgain() {
        restore(backup);
        Rig box = rig(config(null), 1, 0);
        box.make(box.before(request -> request instanceof Request.Swap));
        Fence mark = fence();
        restore(store.list());
        box.run();
        assertThat(fence().token()).isNotEqualTo(mark.token());
        assertThat(fence()).extracting(Fence::era, Fence::cause).containsExactly(store.era, Cause.NEW_ERA);
    }

    @Test
    void eachLossRaisesItsOwnAlarm() {
        Rig survivor = start(config(1), 1);
        for (int loss = 1; loss <= 2; loss++) {
            restore(backup);
            live(200_000);
            assertThat(survivor.alarms).hasSize(loss);
        }
        assertThat(survivor.alarmMessages.get(0)).startsWith("box0 was granted node id 1 until 2027-01-01T00:00:30Z");
    }

    @Test
    void aDamagedFenceIsReplaced() {
        store.entries.put("fence", "junk");
        assertThat(start(config(null), 1).nodeId()).isIn(14, 15);
        assertThat(fence().cause()).isEqualTo(Cause.UNCHECKED);
    }

    @Test
    void aLongLeaseIsRenewedEveryTenSecondsAndLengthensOnlyTheFenceOfAWipe() {
        init(0, 600_000, false, 0);
        start(config(1, 0, 600_000), 1);
        restore(store.list());
        live(10_000);
        assertThat(fence().untilMillis()).isEqualTo(T + 52_000);
        store.entries.clear();
        live(10_000);
        assertThat(fence().untilMillis()).isEqualTo(T + 822_000);
        restore(store.list());
        live(10_000);
        assertThat(fence().untilMillis())
                .as("a later fence does not shorten it")
                .isEqualTo(T + 822_000);
    }

    @ParameterizedTest
    @CsvSource({"survivor,false", "newcomer,false", "newcomer,true"})
    void afterAWipeSurvivorsPutBackWhatTheHeaderLacks(String recreatedBy, boolean assumeNew) {
        Rig older = start(config(1), 1);
        init(1, 120_000, false, 0);
        Header before = header();
        Rig wide = start(config(17, 1, 120_000), 1);
        pass(5000);
        store.entries.clear();
        if (recreatedBy.equals("newcomer")) {
            start(
                    new LeaseConfig(
                            SIXTEEN_NODE_IDS,
                            0,
                            null,
                            30_000,
                            assumeNew ? IfEmpty.ASSUME_NEW : IfEmpty.CREATE,
                            false,
                            "new"),
                    1);
        }
        live(60_000);

        assertThat(header())
                .usingRecursiveComparison()
                .ignoringFields("notBeforeMillis")
                .isEqualTo(before);
        assertThat(fence()).extracting(Fence::cause, Fence::untilMillis).containsExactly(Cause.WIPED, T + 172_000);
        assertThat(List.of(older.nodeId(), wide.nodeId())).containsExactly(1, 17);
        assertThat(boxes)
                .allSatisfy(box -> assertThat(box.view().registry().header()).isEqualTo(header()));
        assertThat(older.log.stream().anyMatch(line -> line.contains("recreated registry " + before.registryId())))
                .isEqualTo(recreatedBy.equals("survivor"));
    }

    @Test
    void aHeaderThatARestoreNarrowedIsWidenedAgain() {
        init(1, 30_000, false, 0);
        start(config(17, 1, 30_000), 1);
        restore(backup);
        live(10_000);
        assertThat(header().datacenters()).containsExactly(0, 1);
    }

    @Test
    void aMissingHeaderAloneIsAWipe() {
        store.entries.remove("header");
        start(new LeaseConfig(SIXTEEN_NODE_IDS, 0, null, 30_000, IfEmpty.ASSUME_NEW, false, "a"), 1);
        assertThat(fence()).extracting(Fence::cause, Fence::untilMillis).containsExactly(Cause.WIPED, T + 42_000);
    }

    @Test
    void aStrangersRegistryIsLeftAlone() {
        Map<String, String> strangers = backup;
        pass(100_000);
        store.entries.clear();
        init(1, 30_000, true, 0);
        Rig box = start(config(17, 1, 30_000), 1);
        restore(strangers);
        live(40_000, false);
        assertThat(store.entries).isEqualTo(strangers);
        assertThat(box.mints()).isFalse();
        assertThat(box.view().lastFailure().detail()).contains("the store now holds registry " + header().registryId());
        assertThat(box.alarms).contains(Kind.RECORD_WENT_BACKWARDS);
    }

    @Test
    void aRegistryThatWasCreatedAgainWithAnotherLayoutIsLeftAlone() {
        Rig box = start(config(1), 1);
        pass(1000);
        store.entries.clear();
        rig(new LeaseConfig(Layout.DEFAULT, 0, 400, 30_000, IfEmpty.ASSUME_NEW, false, "z"), 1, 0)
                .run();
        live(10_000);
        assertThat(box.view().lastFailure().detail()).contains("layout");
        assertThat(store.read("node-1")).isNull();
    }

    @Test
    void aFloorBindsSpareIdsAndOutlastsAFence() {
        store.entries.clear();
        init(0, 30_000, false, T + 20_000);
        restore(store.list());
        Rig box = start(config(null), 1);
        assertThat(box.grant().floorMillis()).isEqualTo(T + 20_000);
        assertThat(box.log).anyMatch(line -> line.endsWith("its grant begins after 2027-01-01T00:00:20Z"));
        store.entries.clear();
        live(10_000, false);
        assertThat(fence().floorMillis()).isEqualTo(T + 20_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theFloorOfAReleaseWithoutFencesBindsSpareIds(boolean fenced) {
        long floorMillis = fenced ? T + 50_000 : T + 20_000;
        if (!fenced) {
            store.entries.remove("fence");
        }
        store.entries.put("header", header().startingAfter(floorMillis).encode());
        restore(store.list());
        assertThat(start(config(null), 1).grant().floorMillis()).isEqualTo(floorMillis);
    }

    @Test
    void initRefusesAStoreWhoseClockIsAYearAhead() {
        store.entries.clear();
        storeMillis += 365 * 86_400_000L;
        RegistrySetup setup = new RegistrySetup(config(null), 0, new ManualClock(), new SplittableRandom(1));
        assertThatThrownBy(() -> setup.run(request -> request.sendTo(store)))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("31536000s behind");
        assertThat(store.entries).isEmpty();
    }

    @Test
    void anEraThatCannotBeStoredIsAnError() {
        store.era = "two words";
        assertThat(start(config(null), 1).view().fatalError()).contains("no space");
    }

    @Test
    void writesThatKeepLosingEndTheRoundAndTheSetUp() {
        restore(backup);
        Rig box = rig(config(null), 1, 0);
        for (int snapshot = 1; snapshot <= 10; snapshot++) {
            box.leases.answer(box.before(request -> request instanceof Request.Swap), new Reply.Swapped(false));
        }
        assertThat(box.millisUntilDue()).isBetween(1L, 50L);
        assertThatThrownBy(() -> new RegistrySetup(config(null), 0, new ManualClock(), new SplittableRandom(1))
                        .run(request ->
                                request instanceof Request.Swap ? new Reply.Swapped(false) : request.sendTo(store)))
                .hasMessageContaining("keeps changing");
    }

    private void init(int datacenter, long leaseMillis, boolean assumeNew, long floorMillis) {
        ManualClock clock = new ManualClock();
        clock.set(storeMillis);
        LeaseConfig config = new LeaseConfig(
                SIXTEEN_NODE_IDS,
                datacenter,
                null,
                leaseMillis,
                assumeNew ? IfEmpty.ASSUME_NEW : IfEmpty.CREATE,
                false,
                "init");
        new RegistrySetup(config, floorMillis, clock, new SplittableRandom(storeMillis))
                .run(request -> request.sendTo(store));
    }

    /** Puts the store back to that state, in a new era. */
    private void restore(Map<String, String> state) {
        store.entries.clear();
        store.entries.putAll(state);
        store.era = Integer.toString(Integer.parseInt(store.era) + 1);
    }

    private Rig start(LeaseConfig config, int lanes) {
        Rig box = rig(config, lanes, boxes.size());
        boxes.add(box);
        box.run();
        return box;
    }

    /** Lets the boxes work for a while, in which none may refuse. */
    private void live(long millis) {
        live(millis, true);
    }

    private void live(long millis, boolean allMint) {
        for (long passed = 0; passed < millis; passed += 250) {
            pass(250);
            boxes.forEach(Rig::run);
            assertThat(boxes).allMatch(box -> !allMint || box.mints());
        }
    }

    private void pass(long millis) {
        boxes.forEach(box -> box.clock.pass(millis));
        storeMillis += millis;
    }

    private LeaseConfig config(Integer nodeId) {
        return config(nodeId, 0, 30_000);
    }

    private LeaseConfig config(Integer nodeId, int datacenter, long leaseMillis) {
        return new LeaseConfig(
                SIXTEEN_NODE_IDS, datacenter, nodeId, leaseMillis, IfEmpty.CREATE, false, "box" + boxes.size());
    }
}
