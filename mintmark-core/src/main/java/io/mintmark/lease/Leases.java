package io.mintmark.lease;

import io.mintmark.Alarm;
import io.mintmark.Refusal;
import io.mintmark.clock.Clock;
import io.mintmark.lease.Lane.Hindrance;
import io.mintmark.lease.Lane.Phase;
import io.mintmark.mint.Grant;
import io.mintmark.mint.Mint;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The leases of one box: steps each lane's {@link LeaseMachine} and hands the grants to the mint. One thread drives it,
 * by making the calls that {@link #nextCall} returns; any thread may read {@link #view}.
 */
public final class Leases {
    /** A request to the store, to be answered with {@link #answer}. */
    public record Call(int lane, long requestId, Request request) {}

    /** Hears what the leases have to say, on the driving thread. */
    public interface Observer {
        void log(String message);

        void alarm(Alarm.Kind kind, String message);
    }

    /**
     * The leases at one moment.
     *
     * @param held the grants of the leases that are held
     * @param usable those, and the grants of lost leases
     * @param hindrance why an attempt failed, if any did
     * @param rejection why the box cannot start, if somebody has to mend that
     * @param settled whether every lane has finished its first attempt
     */
    public record View(
            List<Grant> held,
            List<Grant> usable,
            @Nullable Header header,
            @Nullable Refusal hindrance,
            @Nullable String rejection,
            boolean settled) {}

    private static final Refusal STARTING = new Refusal(Refusal.Reason.NO_LEASE, "waiting for the registry to answer");

    private final Terms terms;
    private final Mint mint;
    private final Clock clock;
    private final RandomGenerator random;
    private final Observer observer;
    private final Lane[] lanes;
    private final Deque<Call> calls = new ArrayDeque<>();
    private final Map<Alarm.Kind, BitSet> troubledLanes = new EnumMap<>(Alarm.Kind.class);
    private volatile View view = new View(List.of(), List.of(), null, STARTING, null, false);
    private volatile @Nullable Now storeReading;
    private boolean closed;

    public Leases(Terms terms, int laneCount, Mint mint, Clock clock, RandomGenerator random, Observer observer) {
        this.terms = terms;
        this.mint = mint;
        this.clock = clock;
        this.random = random;
        this.observer = observer;
        this.lanes = new Lane[laneCount];
        Arrays.fill(lanes, Lane.startingAt(clock.monotonicNanos()));
    }

    public View view() {
        return view;
    }

    /** How far the box's clock is ahead of the store's last reading, carried forward, or null if there was none. */
    public @Nullable Duration clockOffset() {
        Now reading = storeReading;
        Now now = new Now(clock.wallMillis(), clock.monotonicNanos());
        return reading == null
                ? null
                : Duration.ofMillis(
                        now.wallMillis() - reading.wallMillis() - now.millisSince(reading.monotonicNanos()));
    }

    /** Starts the attempts that are due. If {@code hurried}, those are due whose grant the clock has passed. */
    public void tick(boolean hurried) {
        for (int lane = 0; lane < lanes.length; lane++) {
            step(lane, new Event.Tick(hurried), calls::addLast);
        }
    }

    public @Nullable Call nextCall() {
        return calls.poll();
    }

    public void answer(Call call, Reply reply) {
        if (reply instanceof Reply.Time time) {
            storeReading = new Now(time.storeMillis(), clock.monotonicNanos());
        }
        // The next call of this lane goes first: one whole renewal is worth more than many half done.
        step(call.lane, new Event.Answer(call.requestId, reply), calls::addFirst);
        publish();
    }

    /** Closes the mint and starts to release the leases. */
    public void close() {
        if (!closed) {
            closed = true;
            Event close = new Event.Close(mint.close());
            calls.clear();
            for (int lane = 0; lane < lanes.length; lane++) {
                step(lane, close, calls::addLast);
            }
        }
    }

    public boolean isFinished() {
        return Arrays.stream(lanes).allMatch(lane -> lane.phase() == Phase.FINISHED);
    }

    /** How long until a {@link #tick} has something to do; {@code Long.MAX_VALUE} if only a reply can change that. */
    public long nanosUntilDue() {
        long nowNanos = clock.monotonicNanos();
        long soonest = Long.MAX_VALUE;
        for (Lane lane : lanes) {
            if (lane.phase() == Phase.RESTING) {
                soonest = Math.min(soonest, lane.sinceNanos() - nowNanos);
            }
        }
        return soonest;
    }

    private void step(int lane, Event event, Consumer<Call> queue) {
        Now now = new Now(clock.wallMillis(), clock.monotonicNanos());
        LeaseMachine.Step step = LeaseMachine.step(terms, lanes[lane], event, now, random.nextLong());
        lanes[lane] = step.lane();
        for (Effect effect : step.effects()) {
            if (effect instanceof Effect.Send send) {
                queue.accept(new Call(lane, send.requestId(), send.request()));
            } else if (effect instanceof Effect.Log log) {
                observer.log(log.message());
            } else if (effect instanceof Effect.Clear clear) {
                troubled(clear.kind()).clear(lane);
            } else if (effect instanceof Effect.Raise raise) {
                // An episode lasts while any lane has the trouble.
                if (troubled(raise.kind()).isEmpty()) {
                    observer.alarm(raise.kind(), raise.message());
                }
                troubled(raise.kind()).set(lane);
            }
        }
    }

    private BitSet troubled(Alarm.Kind kind) {
        return troubledLanes.computeIfAbsent(kind, unused -> new BitSet());
    }

    private void publish() {
        List<Grant> held = new ArrayList<>();
        List<Grant> usable = new ArrayList<>();
        Header header = null;
        Hindrance hindrance = null;
        boolean settled = true;
        for (Lane lane : lanes) {
            Grant grant = lane.grant();
            if (grant != null) {
                held.add(grant);
            }
            usable.addAll(lane.lostGrants());
            header = grant != null || header == null ? lane.header() : header;
            hindrance = hindrance == null ? lane.hindrance() : hindrance;
            settled &= grant != null || lane.hindrance() != null;
        }
        usable.addAll(held);
        mint.grant(usable);
        Refusal refusal = hindrance != null ? hindrance.refusal() : usable.isEmpty() ? STARTING : null;
        String rejection = hindrance != null && hindrance.permanent() && usable.isEmpty()
                ? hindrance.refusal().detail()
                : view.rejection;
        view = new View(held, usable, header, refusal, rejection, settled || view.settled);
    }
}
