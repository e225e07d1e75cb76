package io.mintmark.server.service;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the requests for IDs, and times a random sample, so that most requests read no clock for it. */
public final class RequestMetrics {
    private static final int ONE_IN = 16;
    private static final Duration[] BUCKETS = Stream.of(10, 100, 1000, 10_000, 100_000, 1_000_000)
            .map(micros -> Duration.ofNanos(micros * 1000L))
            .toArray(Duration[]::new);

    /** The values of the metrics' label. */
    public enum Protocol {
        HTTP,
        GRPC,
        RESP
    }

    private static final class Meters {
        final LongAdder requests = new LongAdder();

        // From the first scrape on.
        volatile @Nullable Timer duration;
    }

    private final Map<Protocol, Meters> meters = new EnumMap<>(Protocol.class);

    public RequestMetrics() {
        Stream.of(Protocol.values()).forEach(protocol -> meters.put(protocol, new Meters()));
    }

    <T> CompletableFuture<T> measure(Protocol protocol, Supplier<CompletableFuture<T>> request) {
        Meters own = requireNonNull(meters.get(protocol));
        own.requests.increment();
        Timer duration = own.duration;
        if (duration == null || ThreadLocalRandom.current().nextInt(ONE_IN) != 0) {
            return request.get();
        }
        long sinceNanos = System.nanoTime();
        CompletableFuture<T> reply = request.get();
        var unused = reply.whenComplete(
                (message, failure) -> duration.record(System.nanoTime() - sinceNanos, TimeUnit.NANOSECONDS));
        return reply;
    }

    void bindTo(MeterRegistry registry) {
        meters.forEach((protocol, own) -> {
            String name = protocol.name().toLowerCase(Locale.ROOT);
            FunctionCounter.builder("mintmark.requests", own.requests, LongAdder::doubleValue)
                    .tag("protocol", name)
                    .description("Requests for IDs")
                    .register(registry);
            own.duration = Timer.builder("mintmark.request.duration")
                    .tag("protocol", name)
                    .description("From a request being read to its reply being ready, for one request in " + ONE_IN)
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry);
        });
    }
}
