package io.mintmark.internal.lease;

import io.mintmark.Alarm;
import io.mintmark.Refusal;
import io.mintmark.RegistryException;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.lease.LeaseMachine.FailedRound;
import io.mintmark.internal.mint.BrokenInvariant;
import io.mintmark.internal.mint.Grant;
import io.mintmark.internal.mint.Mint;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The leases of one box: steps its {@link LeaseMachine} and hands the grants to the mint. One thread drives it, by
 * making the calls that {@link #nextCall} returns; any thread may read {@link #view}.
 *
 * <p>An error may cut any step short, and {@link #recover} then takes it for a lost reply. That is safe because of the
 * order within each step: a write is noted as in doubt before it is asked for; what a reply shows is acted on only
 * after it has been reported, so the next round finds it again; and fields that belong together are set with no call or
 * allocation in between. At worst a release is lost, and that lease runs out by itself.
 */
public final class Leases {
    /** A request to the store, to be answered with {@link #answer}. */
    public record Call(long id, Request request) {}

    /** Hears what the leases have to say, on the driving thread. */
    public interface Observer {
        void log(String message);

        void alarm(Alarm.Kind kind, String message);

        /** Hears the exception behind a failure. */
        default void debug(String message, Throwable cause) {}
    }

    /**
     * The leases at one moment.
     *
     * @param held the grants that the mint may use
     * @param registry the registry when it was last found in order
     * @param checkedMillis when that was, on the store's clock
     * @param lastFailure why an attempt failed, if any did
     * @param cause the exception behind the last failure, if there was one
     * @param fatalError why the box cannot start or has stopped, if somebody has to fix that
     * @param attempted whether the box has tried for all its lanes
     */
    public record View(
            List<Grant> held,
            @Nullable RegistryState registry,
            long checkedMillis,
            @Nullable Refusal lastFailure,
            @Nullable Throwable cause,
            @Nullable String fatalError,
            boolean attempted) {}

    private static final Refusal STARTING = new Refusal(Refusal.Reason.NO_LEASE, "waiting for the registry to answer");

    private final Context context;
    private final Mint mint;
    private final LeaseMachine machine;
    private volatile View view = new View(List.of(), null, 0, STARTING, null, null, false);
    private volatile @Nullable Now storeReading;
    private boolean closed;

    public Leases(
            LeaseConfig config, int laneCount, Mint mint, Clock clock, RandomGenerator random, Observer observer) {
        this.context = new Context(config, clock, random, observer);
        this.mint = mint;
        this.machine = new LeaseMachine(context, laneCount);
    }

    public View view() {
        return view;
    }

    /** How far the box's clock is ahead of the store's last reading, carried forward, or null if there was none. */
    public @Nullable Duration clockOffset() {
        Now reading = storeReading;
        Now now = context.now();
        return reading == null
                ? null
                : Duration.ofMillis(
                        now.wallMillis() - reading.wallMillis() - now.millisSince(reading.monotonicNanos()));
    }

    /** Starts a round if one is due. If {@code urgent}, one is due when the clock has passed a grant. */
    public void tick(boolean urgent) {
        if (!closed && context.store.isIdle()) {
            machine.tick(urgent);
        }
    }

    /** Returns the call to make, once. There is no other until it is answered. */
    public @Nullable Call nextCall() {
        return context.store.take();
    }

    public void answer(Call call, Reply reply) {
        if (reply instanceof Reply.Time time) {
            storeReading = new Now(time.storeMillis(), context.now().monotonicNanos());
        }
        try {
            context.store.answer(call, reply, this::onFailure);
        } catch (RegistryException e) {
            onFailure(new Reply.Failure(String.valueOf(e.getMessage()), true, e));
        }
        if (!closed) {
            publish();
        }
    }

    /**
     * Goes on after any other method, or a call to the store, threw this. If it throws too, call it again. After a {@link
     * BrokenInvariant} it stops the box instead.
     */
    public void recover(Throwable error) {
        if (error instanceof BrokenInvariant) {
            halt(error);
            return;
        }
        context.store.cancel();
        Reply.Failure failure = new Reply.Failure("cut short by " + error, false, error);
        context.raise(Alarm.Kind.INTERNAL_ERROR, "work on the lease was " + failure.message() + "; the box goes on");
        if (closed) {
            onFailure(failure);
        } else {
            context.debug(failure);
            machine.retryAfter(failure);
            publish();
        }
    }

    /** Closes the mint and starts to release the leases. */
    public void close() {
        if (!closed) {
            long lastMintedMillis = mint.close();
            closed = true;
            context.store.cancel();
            machine.lanes.close(lastMintedMillis);
            publish();
            machine.lanes.release(() -> {});
        }
    }

    public boolean isFinished() {
        return closed && context.store.isIdle();
    }

    /** How long until a {@link #tick} has something to do; {@code Long.MAX_VALUE} if only a reply can change that. */
    public long nanosUntilDue() {
        return closed || !context.store.isIdle()
                ? Long.MAX_VALUE
                : machine.nextRoundNanos - context.now().monotonicNanos();
    }

    /** Releases nothing, because the state that a release is made from may be wrong. The leases run out. */
    private void halt(Throwable bug) {
        mint.close();
        closed = true;
        context.store.cancel();
        String message = bug.getMessage() + "; this is a bug in Mintmark, so report it and restart the box";
        view = new View(List.of(), view.registry, view.checkedMillis, null, bug, message, true);
        context.debug(new Reply.Failure(message, true, bug));
        context.clear(Alarm.Kind.INTERNAL_ERROR);
        context.raise(Alarm.Kind.INTERNAL_ERROR, "the box has stopped minting: " + message);
    }

    private void onFailure(Reply.Failure failure) {
        context.debug(failure);
        if (closed) {
            context.log("could not release the node ids of " + context.config.holder()
                    + ", so their leases will run out by themselves: " + failure.message());
            publish();
        } else {
            machine.onFailure(failure);
        }
    }

    private void publish() {
        List<Grant> held = machine.lanes.grants();
        FailedRound lastFailure = machine.lastFailure;
        boolean starting = !machine.lanes.everGranted();
        View next = new View(
                held,
                machine.fencer.known(),
                machine.checkedMillis,
                lastFailure != null ? lastFailure.refusal() : starting ? STARTING : null,
                lastFailure != null ? lastFailure.cause() : null,
                lastFailure != null && lastFailure.permanent() && starting
                        ? lastFailure.refusal().detail()
                        : view.fatalError,
                machine.attempted);
        if (!held.equals(view.held)) {
            mint.grant(held);
        }
        view = next; // Made before, so that the mint never has grants that the view lacks.
    }
}
