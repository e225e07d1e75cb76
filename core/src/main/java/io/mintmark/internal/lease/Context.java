package io.mintmark.internal.lease;

import io.mintmark.Alarm;
import io.mintmark.internal.clock.Clock;
import java.util.EnumSet;
import java.util.Set;
import java.util.random.RandomGenerator;

/** All that the lease logic has of the world. Each part is passed in, so a seed can decide a whole run. */
final class Context {
    final LeaseConfig config;
    final StoreCalls store;
    final RandomGenerator random;
    private final Clock clock;
    private final Leases.Observer observer;
    private final Set<Alarm.Kind> raised = EnumSet.noneOf(Alarm.Kind.class);

    Context(LeaseConfig config, Clock clock, RandomGenerator random, Leases.Observer observer) {
        this.config = config;
        this.store = new StoreCalls(clock, config.localStore());
        this.random = random;
        this.clock = clock;
        this.observer = observer;
    }

    Now now() {
        return Now.on(clock);
    }

    void log(String message) {
        observer.log(message);
    }

    void debug(Reply.Failure failure) {
        if (failure.cause() != null) {
            observer.debug(failure.message(), failure.cause());
        }
    }

    /** The observer hears of a problem once, until it is cleared. */
    void raise(Alarm.Kind kind, String message) {
        if (!raised.contains(kind)) {
            observer.alarm(kind, message);
            raised.add(kind); // Only now, so that an error in between loses no alarm.
        }
    }

    void clear(Alarm.Kind kind) {
        raised.remove(kind);
    }
}
