package io.mintmark.internal.lease;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Alarm.Kind;
import io.mintmark.Layout;
import io.mintmark.Refusal;
import io.mintmark.Refusal.Reason;
import io.mintmark.internal.lease.LeaseConfig.IfEmpty;
import io.mintmark.internal.mint.Grant;
import io.mintmark.internal.mint.Mint;
import io.mintmark.store.MemoryStore;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule of the lease, one at a time. The lease is 30 s. */
class LeasesTest extends LeaseFixture {
    private static final List<Request> SNAPSHOT =
            List.of(new Request.Read("fence"), new Request.Read("header"), new Request.ReadEra("1"), READ_CLOCK);

    private Rig box = pinned("a");

    @Test
    void aClaimLooksAtTheRegistryAgainBeforeItGrants() {
        Leases.Call claim = box.beforeWrite();
        assertThat(box.view().lastFailure().detail()).contains("waiting for the registry");
        box.make(claim);
        assertThat(box.view().held()).isEmpty();
        assertThat(box.view().attempted()).isFalse();
        assertThat(box.run()).isEqualTo(SNAPSHOT);
        assertThat(box.view())
                .extracting(Leases.View::held, Leases.View::lastFailure, Leases.View::attempted)
                .containsExactly(List.of(new Grant(1, T - 1, T + 30_000)), null, true);
        assertThat(box.log)
                .containsExactly(
                        "created registry " + header().registryId(),
                        "using registry " + header().registryId(),
                        "claimed node id 1 as a at 2027-01-01T00:00:00Z");
    }

    @Test
    void aClaimStartsAboveTheOldBoundAndOnlyOnceTheClockIsPastIt() {
        put(1, T, "z");
        box.run();
        assertThat(box.view().lastFailure().detail())
                .isEqualTo("waiting for node id 1, which is held by z until 2027-01-01T00:00:00Z");
        assertThat(box.view().fatalError()).isNull();
        pass(1000);
        box.run();
        assertThat(box.view().held()).containsExactly(new Grant(1, T, T + 31_000));
    }

    @Test
    void aRenewalComesEveryThirdOfTheLeaseAndGrantsOnlyWhenConfirmed() {
        box.run();
        pass(9999);
        assertThat(box.run()).isEmpty();
        pass(1);
        Leases.Call renewal = box.beforeWrite();
        assertThat(box.view().held()).containsExactly(new Grant(1, T - 1, T + 30_000));
        box.make(renewal);
        assertThat(box.run()).isEqualTo(SNAPSHOT);
        assertThat(box.view().held()).containsExactly(new Grant(1, T - 1, T + 40_000));
        assertThat(box.millisUntilDue()).isEqualTo(10_000);
    }

    @Test
    void aRenewalNeverLowersTheBoundAndNeverRepeatsAValue() {
        box.run();
        String before = store.read("node-1");
        pass(10_000);
        box.clock.step(-25_000);
        box.run();
        assertThat(record(1).mintUntilMillis()).isEqualTo(T + 30_000);
        assertThat(store.read("node-1")).isNotEqualTo(before);
        assertThat(box.alarms).containsExactly(Kind.CLOCK_SKEWED);
        assertThat(box.alarmMessages.get(0)).contains("25s behind");
    }

    @Test
    void aWriteThatDidNotLandIsSentAgainWithOneAlarmForTheEpisode() {
        box.run();
        for (int episode = 1; episode <= 2; episode++) {
            pass(10_000);
            Leases.Call first = box.beforeWrite();
            box.fail(first);
            assertThat(box.view().lastFailure())
                    .isEqualTo(new Refusal(Reason.NO_LEASE, "waiting for the registry: no answer"));
            pass(250);
            Leases.Call second = box.beforeWrite();
            assertThat(second.request()).isEqualTo(first.request());
            box.fail(second);
            pass(250);
            box.run();
            assertThat(box.view().lastFailure()).isNull();
            assertThat(box.alarms).hasSize(episode).containsOnly(Kind.RENEWAL_FAILING);
        }
    }

    @ParameterizedTest
    @CsvSource({"30000,19500", "600000,120000"})
    void anOutageThatBeginsJustAsARenewalIsDueRefusesNobody(long leaseMillis, long outageMillis) {
        box = rig(new LeaseConfig(Rig.FOUR_NODE_IDS, 0, 1, leaseMillis, IfEmpty.ASSUME_NEW, false, "a"), 1, 0);
        box.run();
        pass(leaseMillis / 3);
        for (long millis = 0; millis < 2 * leaseMillis; millis += 250) {
            if (millis < outageMillis) {
                box.fail(box.before(request -> true));
            } else {
                box.run();
            }
            pass(250);
            assertThat(box.mint.take(1)).isPositive();
        }
    }

    @Test
    void aWriteThatLandedUnansweredIsAdoptedButGrantsNothingUntilTheNextIsConfirmed() {
        box.run();
        pass(10_000);
        box.landUnanswered(box.beforeWrite());
        pass(250);
        Leases.Call next = box.beforeWrite();
        assertThat(box.view().held()).containsExactly(new Grant(1, T - 1, T + 30_000));
        box.make(next);
        box.run();
        assertThat(box.view().held()).containsExactly(new Grant(1, T - 1, T + 40_250));
    }

    @Test
    void lateAndRepeatedRepliesAreIgnored() {
        Leases.Call claim = box.beforeWrite();
        box.fail(claim);
        box.leases.answer(claim, new Reply.Swapped(true));
        assertThat(box.run()).isEmpty();
        assertThat(box.view().held()).isEmpty();
        assertThat(box.alarms).isEmpty();
    }

    @Test
    void aClaimThatLosesItsRaceGrantsNothing() {
        Leases.Call claim = box.beforeWrite();
        put(1, T + 30_000, "z");
        box.make(claim);
        pass(20);
        box.run();
        assertThat(box.view().held()).isEmpty();
        assertThat(box.alarms).isEmpty();
    }

    @Test
    void aBoxThatIsCutOffAndItsSuccessorShareNoMillisecond() {
        box.run();
        storeMillis += 30_001;
        Rig successor = pinned("b");
        successor.run();
        for (long millis : new long[] {T + 30_000, T + 30_001}) {
            box.clock.set(millis);
            successor.clock.set(millis);
            assertThat(box.mint.take(1) != Mint.NONE).isEqualTo(millis <= T + 30_000);
            assertThat(successor.mint.take(1) != Mint.NONE).isEqualTo(millis > T + 30_000);
        }
    }

    @Test
    void aBoxWhoseNodeIdWasTakenAfterItsGrantClaimsAnother() {
        box = rig(config("a", null, true, false), 1, 0);
        box.run();
        for (int loss = 1; loss <= 2; loss++) {
            Grant held = box.grant();
            pass(31_000);
            put(held.nodeId(), storeMillis + 999_000, "z");
            box.run();
            assertThat(box.nodeId()).isNotEqualTo(held.nodeId());
            assertThat(box.alarms).hasSize(loss).containsOnly(Kind.LEASE_LOST);
        }
        assertThat(box.alarmMessages.get(0)).contains("holder=z");
        assertThat(box.view().registry().settlingAt(storeMillis)).isNull();
    }

    @Test
    void aSuccessorThatReleasedWithoutAnIdIsNoLoss() {
        box.run();
        pass(31_000);
        put(1, T + 30_000, "");
        box.run();
        assertThat(box.grant()).isEqualTo(new Grant(1, T + 30_000, T + 61_000));
        assertThat(box.alarms).containsExactly(Kind.LEASE_LOST);
    }

    @Test
    void aReleaseWritesTheLastMintedMillisecond() {
        box.run();
        pass(5);
        box.mint.take(1);
        pass(5);
        box.leases.close();
        assertThat(box.leases.isFinished()).isFalse();
        box.run();
        assertThat(record(1))
                .extracting(LeaseRecord::mintUntilMillis, LeaseRecord::holder)
                .containsExactly(T + 5, "");
        assertThat(box.mint.take(1)).isEqualTo(Mint.NONE);
        assertThat(box.leases.isFinished()).isTrue();
        assertThat(box.log).endsWith("released node id 1 as a at 2027-01-01T00:00:00.010Z");

        Rig successor = pinned("b");
        successor.clock.set(T + 5);
        successor.run();
        assertThat(successor.view().lastFailure().detail()).contains("used up until 2027-01-01T00:00:00.005Z");
    }

    @Test
    void aReleaseWithNoIdKeepsTheFloor() {
        put(1, T - 7, "z");
        box.run();
        box.leases.close();
        box.run();
        assertThat(record(1).mintUntilMillis()).isEqualTo(T - 7);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReleaseFirstSettlesAWriteInDoubt(boolean landed) {
        box.run();
        pass(10_000);
        Leases.Call renewal = box.beforeWrite();
        if (landed) {
            renewal.request().sendTo(store);
        }
        box.leases.close();
        box.run();
        box.make(renewal);
        assertThat(record(1).holder()).isEmpty();
        assertThat(box.leases.isFinished()).isTrue();
    }

    @Test
    void aReleaseLeavesASuccessorAloneAndGivesUpOnASilentStore() {
        box.run();
        put(1, T + 60_000, "z");
        box.leases.close();
        box.run();
        pass(20);
        box.run();
        assertThat(box.leases.isFinished()).isTrue();
        assertThat(record(1).holder()).isEqualTo("z");

        box = rig(config("b", 2, true, false), 1, 0);
        box.run();
        box.leases.close();
        box.fail(box.beforeWrite());
        assertThat(box.leases.isFinished()).isTrue();
        assertThat(box.log.get(2)).startsWith("could not release the node ids of b");
    }

    @Test
    void closingBeforeAClaimWritesNothing() {
        box.leases.tick(false);
        box.leases.close();
        assertThat(box.run()).isEmpty();
        assertThat(box.leases.isFinished()).isTrue();
    }

    @Test
    void aNewRegistrySettlesForFourThirdsOfALeaseAndTwoSeconds() {
        box = rig(config("a", 1, false, false), 1, 0);
        box.run();
        assertThat(box.view().lastFailure().detail())
                .startsWith(
                        "waiting for node id 1: the registry is settling until 2027-01-01T00:00:42Z, because it was just created");
        assertThat(header().notBeforeMillis()).isEqualTo(T + 42_000);
        pass(42_000);
        box.run();
        assertThat(box.view().held()).isEmpty();
        pass(1000);
        box.run();
        assertThat(box.grant()).isEqualTo(new Grant(1, T + 42_000, T + 73_000));
    }

    @Test
    void theLoserOfTheHeaderRaceAdoptsTheWinners() {
        Leases.Call creation = box.before(
                request -> request instanceof Request.Swap swap && swap.key().equals("header"));
        Rig winner = rig(config("b", 2, false, false), 1, 9);
        winner.run();
        box.make(creation);
        box.run();
        assertThat(box.view().registry()).isEqualTo(winner.view().registry());
        assertThat(box.view().registry().settledFloorMillis()).isEqualTo(T + 42_000);
        assertThat(box.log).noneMatch(line -> line.startsWith("created"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWipeInTheMiddleOfAClaimIsNoticedAndSettledWhateverWasAssumed(boolean localStore) {
        box = rig(config("a", 1, true, localStore), 1, 0);
        Leases.Call claim = box.beforeWrite();
        String registryId = header().registryId();
        store.entries.clear();
        box.make(claim);
        box.run();
        assertThat(box.view().held()).isEmpty();
        assertThat(record(1).isReleased()).isTrue();
        pass(43_000);
        box.run();
        assertThat(box.grant().floorMillis()).isEqualTo(T + 42_000);
        assertThat(header().registryId()).isEqualTo(registryId);
    }

    @Test
    void aReadingFromTheFutureDoesNotLeaveTheGateOpen() {
        long hundredDays = 100 * 86_400_000L;
        box.run();
        for (long boxAhead : new long[] {0, hundredDays}) {
            pass(10_000);
            storeMillis += hundredDays;
            box.clock.step(boxAhead);
            box.make(box.before(READ_CLOCK::equals));
            storeMillis -= hundredDays;
            box.clock.step(-boxAhead);
            box.run();
            pass(10_000);
            box.clock.step(hundredDays);
            assertThat(box.run()).containsExactly(READ_CLOCK);
            assertThat(box.view().lastFailure().reason()).isEqualTo(Reason.CLOCK_AHEAD);
            box.clock.step(-hundredDays);
        }
    }

    @Test
    void aRecordThatCannotBeWrittenDoesNotStarveTheOtherLanes() {
        box = rig(config("a", null, true, false), 3, 0);
        box.run();
        pass(10_000);
        Leases.Call stuck = box.beforeWrite();
        box.fail(stuck);
        for (int round = 0; round < 2; round++) {
            pass(250);
            box.fail(box.before(stuck.request()::equals));
        }
        assertThat(box.view().held())
                .map(Grant::untilMillis)
                .containsExactlyInAnyOrder(T + 30_000, T + 40_250, T + 40_250);
    }

    @Test
    void theFirstLaneIsGrantedBeforeTheOthersAreClaimedAndAllShareOneRenewal() {
        box = rig(config("a", null, true, false), 3, 0);
        box.make(box.beforeWrite());
        Leases.Call second = box.beforeWrite();
        assertThat(box.mints()).isTrue();
        assertThat(box.view().attempted()).isFalse();
        pass(100);
        box.make(second);
        box.run();
        pass(9900);
        assertThat(box.run()).hasSize(1 + 3 + SNAPSHOT.size());
    }

    @Test
    void aCorruptHeaderDoesNotStopARunningBox() {
        box.run();
        store.entries.put("header", "junk");
        for (int renewal = 0; renewal < 6; renewal++) {
            pass(10_000);
            box.run();
            assertThat(box.mints()).isTrue();
        }
        assertThat(box.alarmMessages).singleElement().asString().contains("header is corrupt");
    }

    @Test
    void aClockAheadSendsNoWriteUntilItIsCorrected() {
        box.run();
        for (int episode = 1; episode <= 2; episode++) {
            pass(10_000);
            box.clock.step(10_001);
            assertThat(box.run()).containsExactly(READ_CLOCK);
            assertThat(box.view().lastFailure().reason()).isEqualTo(Reason.CLOCK_AHEAD);
            assertThat(box.view().lastFailure().detail()).contains("10s ahead");
            pass(1000);
            assertThat(box.run()).containsExactly(READ_CLOCK);
            box.clock.step(-1);
            pass(1000);
            assertThat(box.run()).hasSize(6);
            assertThat(box.alarms).hasSize(episode).containsOnly(Kind.CLOCK_AHEAD);
            box.clock.step(-10_000);
        }
    }

    @Test
    void aClockThatJumpsInTheMiddleOfAClaimSendsNoWrite() {
        box.make(box.before(request -> request instanceof Request.Swap)); // Past the listing that dates the birth.
        Leases.Call listing = box.before(request -> request instanceof Request.ListAll);
        box.clock.step(3_600_000);
        box.make(listing);
        assertThat(box.run()).isEqualTo(SNAPSHOT);
        assertThat(box.view().lastFailure().reason()).isEqualTo(Reason.CLOCK_AHEAD);
        assertThat(box.view().fatalError()).isNull();
    }

    @Test
    void aSlowReadingOfTheStoresClockIsNoAlarm() {
        Leases.Call reading = box.before(READ_CLOCK::equals);
        box.clock.pass(20_000);
        box.make(reading);
        assertThat(box.alarms).isEmpty();
        assertThat(box.millisUntilDue()).isEqualTo(250);
    }

    @Test
    void aStoreWhoseClockStepsBackStopsNobodyAtOnce() {
        box.run();
        storeMillis -= 3_600_000;
        for (int renewal = 0; renewal < 360; renewal++) {
            pass(10_000);
            box.run();
        }
        assertThat(box.mint.take(1)).isPositive();
        assertThat(box.alarms).containsExactly(Kind.CLOCK_SKEWED);
    }

    /** Its records would otherwise end ever further ahead, beyond the settling time that a wipe relies on. */
    @Test
    void aBoxWhoseClocksBothRunFastIsStoppedAtTheGate() {
        for (int renewal = 0; renewal < 10_000; renewal++) {
            box.run();
            assertThat(record(1).mintUntilMillis()).isLessThanOrEqualTo(storeMillis + 40_000);
            pass(10_000);
            box.clock.pass(2);
        }
        assertThat(box.alarms).contains(Kind.CLOCK_AHEAD);
    }

    @ParameterizedTest
    @CsvSource({"10000,false", "10001,true"})
    void aClockFarBehindDoesNotStart(long behindMillis, boolean failedForGood) {
        box.clock.step(-behindMillis);
        box.run();
        assertThat(box.view().fatalError() != null).isEqualTo(failedForGood);
        assertThat(store.entries.isEmpty()).isEqualTo(failedForGood);
    }

    @Test
    void aWaitingCallerBringsTheRenewalForwardOnlyIfTheGrantIsOver() {
        box.run();
        box.clock.step(30_000);
        storeMillis += 30_000;
        box.leases.tick(true);
        assertThat(box.run()).isEmpty();
        box.clock.step(1);
        assertThat(box.run()).isEmpty();
        box.leases.tick(true);
        box.fail(box.before(READ_CLOCK::equals));
        box.leases.tick(true);
        assertThat(box.run()).as("a failed attempt is not hurried").isEmpty();
    }

    @Test
    void aLocalStoreHasNoClockNoSettlingTimeAndNoLongestLease() {
        box = rig(config("a", 1, false, true), 1, 0);
        assertThat(box.run()).doesNotContain(READ_CLOCK);
        assertThat(box.mint.take(1)).isPositive();
        Rig patient = rig(new LeaseConfig(Rig.FOUR_NODE_IDS, 0, 2, 600_000, IfEmpty.CREATE, true, "b"), 1, 0);
        assertThat(patient.run()).doesNotContain(READ_CLOCK);
        assertThat(patient.view().held()).hasSize(1);
    }

    @Test
    void aHeaderRejectsOtherTermsUntilItIsWidened() {
        box.run();
        Header header = box.view().registry().header();
        Map<String, LeaseConfig> others = Map.of(
                "init --datacenter 1",
                        new LeaseConfig(Rig.FOUR_NODE_IDS, 1, null, 30_000, IfEmpty.ASSUME_NEW, false, "b"),
                "init --lease 30001ms",
                        new LeaseConfig(Rig.FOUR_NODE_IDS, 0, null, 30_001, IfEmpty.ASSUME_NEW, false, "b"));
        others.forEach((remedy, config) -> {
            store.entries.put("header", header.encode());
            Rig refused = rig(config, 1, 0);
            refused.run();
            assertThat(refused.view().fatalError()).contains(remedy);
            assertThat(refused.millisUntilDue()).isEqualTo(1000);
            store.entries.put("header", header.admitting(config).encode());
            Rig admitted = rig(config, 1, 0);
            admitted.run();
            assertThat(admitted.view().held().get(0).nodeId() / 4).isEqualTo(config.datacenter());
        });
        assertThat(header.admitting(config("c", null, true, false))).isEqualTo(header);
        LeaseConfig otherLayout = new LeaseConfig(Layout.DEFAULT, 0, null, 30_000, IfEmpty.ASSUME_NEW, false, "b");
        assertThatThrownBy(() -> header.admitting(otherLayout)).hasMessageContaining("layout");
        assertThatThrownBy(() -> header.requireAdmits(otherLayout)).hasMessageContaining("layout");
    }

    @Test
    void aCorruptRecordCostsOnlyItsOwnNodeId() {
        box = rig(config("a", null, true, false), 1, 0);
        box.run();
        int first = box.nodeId();
        store.entries.put("node-" + first, "mintUntil=17");
        pass(10_000);
        box.run();
        assertThat(box.nodeId()).isNotEqualTo(first);
        assertThat(box.alarms).containsExactly(Kind.RECORD_CORRUPT);

        Rig pinned = rig(config("b", first, true, false), 1, 0);
        pinned.run();
        assertThat(pinned.view().lastFailure().detail()).contains("node-" + first + " is corrupt", "mintmark repair");
        assertThat(pinned.view().fatalError()).isNull();
        assertThat(pinned.alarms).containsExactly(Kind.RECORD_CORRUPT);
        assertThat(store.read("node-" + first)).isEqualTo("mintUntil=17");
    }

    @Test
    void aBoxCreatesARegistryOnlyIfItMayOrHasSeenOne() {
        box = rig(new LeaseConfig(Rig.FOUR_NODE_IDS, 0, 1, 30_000, IfEmpty.WAIT, false, "a"), 1, 0);
        assertThat(box.run()).isEqualTo(List.of(READ_CLOCK, SNAPSHOT.get(0), SNAPSHOT.get(1)));
        assertThat(box.view().lastFailure().detail()).contains("no registry here", "mintmark init");
        assertThat(box.view().fatalError()).isNull();

        rig(config("b", 2, true, false), 1, 0).run();
        pass(1000);
        box.run();
        Header header = header();
        store.entries.clear();
        pass(10_000);
        box.run();
        assertThat(header().registryId()).isEqualTo(header.registryId());
    }

    @Test
    void aClaimCountsOnlyUnderTheHeaderThatAdmittedIt() {
        Leases.Call claim = box.beforeWrite();
        store.entries.put("header", header().servingOnly(1).encode());
        box.make(claim);
        box.run();
        assertThat(box.view().fatalError()).contains("serves data centre 1");
        assertThat(record(1).isReleased()).isTrue();
    }

    @Test
    void theEraIsCheckedByAReadingFromBeforeTheLook() {
        box.run();
        pass(10_000);
        Leases.Call era = box.before(request -> request instanceof Request.ReadEra);
        pass(5000);
        box.make(era);
        box.make(box.before(READ_CLOCK::equals));
        assertThat(box.view().checkedMillis()).isEqualTo(T + 10_000);
    }

    @Test
    void theClockOffsetIsCarriedForward() {
        assertThat(box.leases.clockOffset()).isNull();
        box.clock.step(700);
        box.run();
        pass(5000);
        assertThat(box.leases.clockOffset()).hasMillis(700);
    }

    @Test
    void aPinnedBoxSaysWhatBecameOfItsNodeId() {
        Map.of(LeaseRecord.reserving(0, 1), "reserve --undo 1", LeaseRecord.moved(null, 1), "other store of a move")
                .forEach((record, reason) -> {
                    store.entries.put("node-1", record.encode());
                    Rig waiting = pinned("a");
                    waiting.run();
                    assertThat(waiting.view().lastFailure().detail()).contains(reason);
                });
    }

    @Test
    void aStoreThatTheRegistryHasLeftTakesNoBox() {
        box.run();
        store.entries.put(
                "fence",
                fence().withMove(new Fence.Move(Fence.Role.SOURCE, 0xab)).encode());
        pass(10_000);
        box.run();
        assertThat(box.view().registry().era(0).move()).isEqualTo("00000000000000ab");
        assertThat(box.view().registry().created()).isEqualTo("2027-01-01T00:00:00Z");

        store.entries.put(
                "fence",
                fence().withMove(new Fence.Move(Fence.Role.CLOSED, 0xab)).encode());
        Rig late = pinned("b");
        late.run();
        assertThat(late.view().fatalError()).contains("has moved to another store");
    }

    @Test
    void aClockThatJumpsWhileAWriteIsInDoubtSendsNoWrite() {
        box.run();
        pass(10_000);
        box.landUnanswered(box.beforeWrite());
        pass(250);
        Leases.Call read = box.before(new Request.Read("node-1")::equals);
        box.clock.step(3_600_000);
        box.make(read);
        assertThat(box.run()).isEqualTo(SNAPSHOT);
    }

    @Test
    void aDriversBugIsAnUnknownOutcome() {
        RuntimeException bug = new IllegalStateException("bug");
        MemoryStore broken = new MemoryStore(() -> {
            throw bug;
        });
        assertThat(READ_CLOCK.sendTo(broken))
                .isEqualTo(new Reply.Failure("java.lang.IllegalStateException: bug", false, bug));
    }

    @Test
    void aClaimPicksAmongTheOlderHalfOfTheFreeIds() {
        Set<Integer> picked = new HashSet<>();
        for (long seed = 0; seed < 40; seed++) {
            store.entries.clear();
            put(0, T - 1, "");
            put(1, T - 3, "");
            put(2, T - 2, "");
            Rig claimant = rig(config("a", null, true, false), 1, seed);
            claimant.run();
            picked.add(claimant.view().held().get(0).nodeId());
        }
        assertThat(picked).containsExactlyInAnyOrder(1, 3);
    }

    @Test
    void lanesMintWithWhatTheyCanGetAndShareTheirAlarms() {
        put(0, T + 999_000, "z");
        box = rig(config("a", null, true, false), 4, 0);
        box.run();
        assertThat(box.view().held()).extracting(Grant::nodeId).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(box.view().lastFailure().detail()).contains("4 of 4 in use");
        assertThat(box.view().attempted()).isTrue();
        pass(10_000);
        box.clock.step(3_600_000);
        box.run();
        assertThat(box.alarms).containsExactly(Kind.CLOCK_AHEAD);
    }

    @Test
    void aBoxNamesItsRegistryAsSoonAsItHasReadIt() {
        box = rig(config("a", null, true, false), 2, 0);
        box.beforeWrite();
        assertThat(box.view().registry().header()).isEqualTo(Header.parse(store.read("header")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWriteThatAnErrorCutShortIsInDoubtWithOneAlarmForTheEpisode(boolean landed) {
        box.run();
        Error error = new OutOfMemoryError("full");
        for (int episode = 1; episode <= 2; episode++) {
            Grant before = box.grant();
            pass(10_000);
            Leases.Call renewal = box.beforeWrite();
            if (landed) {
                renewal.request().sendTo(store);
            }
            box.leases.recover(error);
            box.leases.recover(error);
            box.leases.answer(renewal, new Reply.Swapped(true));
            assertThat(box.run()).isEmpty();
            assertThat(box.grant()).isEqualTo(before);
            assertThat(box.view().cause()).isSameAs(error);

            pass(250);
            box.run();
            assertThat(box.grant().untilMillis())
                    .isGreaterThan(before.untilMillis())
                    .isEqualTo(record(1).mintUntilMillis());
            assertThat(box.alarms).hasSize(episode).containsOnly(Kind.INTERNAL_ERROR);
        }
    }

    @Test
    void anErrorDuringTheReleaseEndsIt() {
        box.run();
        box.leases.close();
        assertThat(box.view().held()).isEmpty();
        box.leases.recover(new OutOfMemoryError("full"));
        assertThat(box.leases.isFinished()).isTrue();
        assertThat(box.log).last().asString().contains("could not release", "full");
    }

    private void pass(long millis) {
        box.clock.pass(millis);
        storeMillis += millis;
    }

    private Rig pinned(String holder) {
        return rig(config(holder, 1, true, false), 1, holder.hashCode());
    }

    private static LeaseConfig config(String holder, Integer nodeId, boolean assumeNew, boolean localStore) {
        return new LeaseConfig(
                Rig.FOUR_NODE_IDS,
                0,
                nodeId,
                30_000,
                assumeNew ? IfEmpty.ASSUME_NEW : IfEmpty.CREATE,
                localStore,
                holder);
    }
}
