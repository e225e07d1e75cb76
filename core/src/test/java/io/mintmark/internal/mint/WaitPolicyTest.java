package io.mintmark.internal.mint;

import static io.mintmark.internal.clock.ManualClock.T;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.PendingIds;
import io.mintmark.Refusal;
import io.mintmark.Refusal.Reason;
import io.mintmark.internal.clock.ManualClock;
import io.mintmark.internal.clock.SystemClock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WaitPolicyTest {
    private static final Layout LAYOUT = Layout.DEFAULT;

    private final ManualClock clock = new ManualClock();
    private final Mint mint = new Mint(LAYOUT, clock, 0);
    private final List<String> alarms = new ArrayList<>();
    private GrantSource grantSource = () -> null;
    private WaitPolicy waitPolicy = waitingOut(5);

    @BeforeEach
    void grantHalfAMinute() {
        mint.grant(List.of(new Grant(5, T - 1000, T + 30_000)));
    }

    @ParameterizedTest
    @CsvSource({"5,3", "5,5", "500,16"})
    void aSmallStepBackIsWaitedOut(long maxStepMillis, long stepMillis) {
        waitPolicy = waitingOut(maxStepMillis);
        long before = waitPolicy.nextId();
        clock.step(-stepMillis);
        long[] ids = new long[1];
        PendingIds pending = waitPolicy.begin(ids);
        assertThat(pending.advance()).isPositive();
        assertThat(waitPolicy.notReadyReason()).isNull();
        clock.pass(stepMillis);
        assertThat(pending.advance()).isZero();
        assertThat(ids[0]).isEqualTo(before + 1);
        assertThat(alarms).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {6, 16})
    void aLargerStepIsRefusedWithOneAlarmUntilTheClockHasCaughtUp(long stepMillis) {
        for (int episode = 1; episode <= 2; episode++) {
            long before = waitPolicy.nextId();
            clock.step(-stepMillis);
            assertThat(refusal(waitPolicy::nextId, Reason.CLOCK_MOVED_BACK))
                    .contains(stepMillis + "ms behind", "--max-clock-step");
            refusal(() -> waitPolicy.nextIds(3), Reason.CLOCK_MOVED_BACK);
            assertThat(waitPolicy.notReadyReason().reason()).isEqualTo(Reason.CLOCK_MOVED_BACK);
            assertThat(alarms).hasSize(episode);
            clock.pass(stepMillis + 1);
            assertThat(waitPolicy.nextId()).isGreaterThan(before);
        }
        assertThat(waitPolicy.refusalCount(Reason.CLOCK_MOVED_BACK)).isEqualTo(4);
        assertThat(waitPolicy.idCount()).isEqualTo(4);
    }

    @Test
    void aClockThatStaysALittleBehindIsNotWaitedForForEver() {
        waitPolicy.nextId();
        clock.step(-2);
        assertThat(millisUntilRefusal(true, Reason.CLOCK_MOVED_BACK)).isEqualTo(5005);
    }

    @Test
    void aClockThatStandsStillIsNotWaitedForForEver() {
        mint.take(4096);
        assertThat(millisUntilRefusal(true, Reason.OVERLOADED)).isEqualTo(5005);
    }

    @Test
    void aCallPastTheGrantWaitsASecondForTheRenewal() {
        clock.step(30_001);
        assertThat(waitPolicy.notReadyReason().reason()).isEqualTo(Reason.NO_LEASE);
        assertThat(millisUntilRefusal(false, Reason.NO_LEASE)).isEqualTo(1000);
    }

    @Test
    void theFirstCallAfterASuspendGetsItsId() {
        clock.step(3_600_000);
        grantSource = () -> {
            mint.grant(List.of(new Grant(5, T, T + 3_630_000)));
            return null;
        };
        assertThat(LAYOUT.decode(waitPolicy.nextId()).time().toEpochMilli()).isEqualTo(T + 3_600_000);
    }

    @Test
    void onceAnAttemptHasFailedTheRefusalIsImmediate() {
        clock.step(30_001);
        grantSource = () -> new Refusal(Reason.CLOCK_AHEAD, "as the renewer says");
        assertThat(millisUntilRefusal(false, Reason.CLOCK_AHEAD)).isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {T - 42_000, T})
    void aGrantThatHasNotBegunIsRefusedWithItsStart(long nowMillis) {
        clock.set(nowMillis);
        mint.grant(List.of(new Grant(4, T + 99, T + 999), new Grant(5, T, T - 12_000), new Grant(6, T + 50, T + 999)));
        assertThat(refusal(waitPolicy::nextId, Reason.NO_LEASE)).contains("2027-01-01T00:00:00.001Z");
    }

    @Test
    void nothingIsMintedOutsideTheLayoutsSpan() {
        mint.grant(List.of(new Grant(1023, 0, Long.MAX_VALUE)));
        clock.set(LAYOUT.epoch().toEpochMilli() - 1);
        assertThat(refusal(waitPolicy::nextId, Reason.CLOCK_MOVED_BACK)).contains("before the layout's epoch");
        clock.set(Instant.parse("2080-07-10T17:30:30.208Z").toEpochMilli());
        assertThat(waitPolicy.nextId()).isPositive();
        assertThat(waitPolicy.notReadyReason()).isNull();
        clock.pass(1);
        assertThat(refusal(waitPolicy::nextId, Reason.CLOCK_AHEAD)).contains("past the layout's end");
    }

    @Test
    void aLongBatchKeepsItsPartsAndDoesNotTimeOut() {
        long[] ids = new long[40_000];
        PendingIds pending = waitPolicy.begin(ids);
        while (pending.advance() > 0) {
            clock.pass(1000);
        }
        assertThat(ids).isSorted().doesNotHaveDuplicates().doesNotContain(0);
        assertThat(waitPolicy.idCount()).isEqualTo(40_000);
    }

    @Test
    void pausesGrowWithTheWaitUpToAMillisecond() {
        mint.take(4096);
        PendingIds pending = waitPolicy.begin(new long[1]);
        List<Long> pauses = new ArrayList<>();
        for (long millis : new long[] {0, 2, 100}) {
            clock.pass(millis);
            clock.step(-millis);
            pauses.add(pending.advance());
        }
        assertThat(pauses).containsExactly(50_000L, 175_000L, 1_000_000L);
    }

    /** The clock stands still, so the thread waits until the test lets its grace run out. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInterruptedThreadSleepsAndIsThenRefusedWithItsFlagKept(boolean batch) throws Exception {
        mint.take(4096);
        FutureTask<String> outcome = new FutureTask<>(() -> {
            Thread.currentThread().interrupt();
            return refusal(batch ? () -> waitPolicy.nextIds(5) : waitPolicy::nextId, Reason.OVERLOADED) + " "
                    + Thread.currentThread().isInterrupted();
        });
        Thread caller = new Thread(outcome);
        caller.start();
        // With its flag set, it would return from every sleep at once.
        while (caller.getState() != Thread.State.TIMED_WAITING || caller.isInterrupted()) {
            assertThat(outcome).isNotDone();
            Thread.sleep(1);
        }
        clock.passMonotonic(21);
        assertThat(outcome.get()).isEqualTo("the thread was interrupted while it waited for an ID true");
    }

    @Test
    void anInterruptedThreadGetsItsIdAfterAShortWait() {
        clock.step(30_001);
        grantSource = () -> {
            mint.grant(List.of(new Grant(5, T, T + 60_000)));
            return null;
        };
        Thread.currentThread().interrupt();
        long id = waitPolicy.nextId();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(id).isPositive();
    }

    @Test
    void aClosedBoxRefuses() {
        mint.close();
        assertThat(refusal(waitPolicy::nextId, Reason.NO_LEASE)).contains("closed");
    }

    @Test
    void eightThreadsOnARisingClockGetNoAlarmAndNoIdTwiceOrFromTheFuture() throws Exception {
        Mint real = new Mint(LAYOUT, SystemClock.INSTANCE, 0);
        real.grant(List.of(new Grant(5, 0, Long.MAX_VALUE)));
        WaitPolicy shared =
                new WaitPolicy(real, LAYOUT, SystemClock.INSTANCE, 0, "--max-clock-step", grantSource, alarms::add);
        Callable<long[]> singles =
                () -> LongStream.generate(shared::nextId).limit(100_000).toArray();
        Callable<long[]> batch = () -> shared.nextIds(100_000);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        LongStream.Builder all = LongStream.builder();
        for (Future<long[]> ids :
                threads.invokeAll(List.of(singles, singles, singles, singles, singles, singles, batch, batch))) {
            assertThat(ids.get()).isSorted();
            assertThat(LAYOUT.decode(ids.get()[99_999]).time()).isBeforeOrEqualTo(Instant.now());
            LongStream.of(ids.get()).forEach(all);
        }
        threads.shutdown();
        assertThat(all.build().distinct().count()).isEqualTo(800_000);
        assertThat(shared.idCount()).isEqualTo(800_000);
        assertThat(alarms).isEmpty();
    }

    private WaitPolicy waitingOut(long maxStepMillis) {
        return new WaitPolicy(
                mint, LAYOUT, clock, maxStepMillis, "--max-clock-step", () -> grantSource.requestGrant(), alarms::add);
    }

    private long millisUntilRefusal(boolean wallStandsStill, Reason expected) {
        PendingIds pending = waitPolicy.begin(new long[1]);
        long startNanos = clock.monotonicNanos();
        refusal(
                () -> {
                    for (int i = 0; i < 60_000 && pending.advance() > 0; i++) {
                        clock.pass(1);
                        clock.step(wallStandsStill ? -1 : 0);
                    }
                },
                expected);
        return (clock.monotonicNanos() - startNanos) / 1_000_000;
    }

    private static String refusal(Runnable call, Reason expected) {
        IdUnavailableException refusal = catchThrowableOfType(IdUnavailableException.class, call::run);
        assertThat(refusal)
                .isNotNull()
                .extracting(IdUnavailableException::reason)
                .isEqualTo(expected);
        return refusal.detail();
    }
}
