package io.mintmark.simulation;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mintmark.DecodedId;
import io.mintmark.IdUnavailableException;
import io.mintmark.PendingIds;
import io.mintmark.Refusal;
import io.mintmark.internal.mint.WaitPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;

/** The threads that ask one box for IDs, and the checks on what each call gets. */
final class Callers {
    private static final long MAX_WAIT_NANOS =
            WaitPolicy.TURN_TIMEOUT_NANOS + MILLISECONDS.toNanos(SimulatedBox.MAX_STEP_MILLIS);
    private static final double PAUSE_RATE = 0.03;

    /** When the box last gave an ID, in true time. */
    long servedMillis;

    private final World world;
    private final SimulatedBox box;
    private final Ledger ledger;
    private final AtomicBoolean someThreadIsPaused;
    private long largestId;

    Callers(World world, SimulatedBox box, Ledger ledger, AtomicBoolean someThreadIsPaused) {
        this.world = world;
        this.box = box;
        this.ledger = ledger;
        this.someThreadIsPaused = someThreadIsPaused;
        callNowAndThen();
    }

    void call() {
        new Call(world.random.nextInt(3) > 0 ? 1 : world.random.nextInt(1, 10)).advance();
    }

    private void callNowAndThen() {
        long gapMillis = world.random.nextLong(box.config.leaseMillis() / 3);
        box.after(world.random.nextBoolean() ? world.span(30) : gapMillis, () -> {
            callNowAndThen();
            call();
        });
    }

    private final class Call {
        private final long[] ids;
        private final PendingIds pending;
        private final List<Long> clockReadings = new ArrayList<>();
        private int checked;
        private int waits;
        private Long waitingSinceNanos;

        Call(int count) {
            ids = new long[count];
            pending = box.waitPolicy.begin(ids);
        }

        void advance() {
            long largestBefore = largestId;
            long beganNanos = box.clock.monotonicNanos();
            LongConsumer outer = box.clock.afterReading;
            box.clock.afterReading = this::afterReadingTheClock;
            long pauseNanos = 0;
            try {
                pauseNanos = pending.advance();
            } catch (IdUnavailableException refusal) {
                if (refusal.reason() != Refusal.Reason.OVERLOADED) {
                    world.saw(Sight.valueOf("REFUSED_" + refusal.reason().name()));
                }
            } finally {
                box.clock.afterReading = outer;
            }
            checkNewIds(largestBefore);
            if (pauseNanos > 0 && !box.ended) {
                waitingSinceNanos = requireNonNullElse(waitingSinceNanos, box.clock.monotonicNanos());
                world.require(
                        beganNanos - waitingSinceNanos < MAX_WAIT_NANOS, () -> box + " lets a call wait without bound");
                // A thread may oversleep, and long waits would otherwise take most of the simulator's time.
                box.after(world.random.nextInt(2) + (1L << Math.min(waits++, 9)) / 2, this::advance);
            }
        }

        /** The thread may stop here, between the clock and the compare-and-set, while the world goes on. */
        private void afterReadingTheClock(long millis) {
            clockReadings.add(millis);
            if (world.strikes(PAUSE_RATE) && !someThreadIsPaused.getAndSet(true)) {
                world.saw(Sight.PAUSE_INSIDE_THE_MINT);
                LongConsumer mine = box.clock.afterReading;
                box.clock.afterReading = reading -> {};
                long largestBefore = largestId;
                world.run(world.span(2 * Scenario.SHORT_LEASE_MILLIS));
                while (world.nowMillis < box.pausedUntilMillis) {
                    world.run(box.pausedUntilMillis - world.nowMillis);
                }
                if (largestId != largestBefore) {
                    world.saw(Sight.MINT_RACE_LOST);
                }
                box.clock.afterReading = mine;
                someThreadIsPaused.set(false);
            }
        }

        private void checkNewIds(long largestBefore) {
            for (; checked < ids.length && ids[checked] != 0; checked++) {
                DecodedId id = box.config.layout().decode(ids[checked]);
                long millis = id.time().toEpochMilli();
                world.require(
                        id.id() > largestBefore && (checked == 0 || id.id() > ids[checked - 1]),
                        () -> box + " went backwards to " + id);
                world.require(
                        clockReadings.contains(millis),
                        () -> box + " dated an ID " + millis + ", which its clock did not read");
                ledger.minted(box, id);
                observe(id);
                largestId = Math.max(largestId, id.id());
                servedMillis = world.nowMillis;
                waitingSinceNanos = null;
                waits = 0;
            }
            clockReadings.clear();
        }

        private void observe(DecodedId id) {
            DecodedId previous = box.config.layout().decode(largestId);
            if (previous.time().equals(id.time()) && previous.node() != id.node()) {
                world.saw(Sight.LANE_CHANGE_INSIDE_A_MILLISECOND);
            }
            if (waitingSinceNanos != null) {
                world.saw(Sight.ID_AFTER_A_WAIT);
            }
        }
    }
}
