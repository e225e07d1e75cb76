package io.mintmark.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gets IDs from a fleet of boxes. A box that refuses, dies or freezes costs the caller a retry on another, not an error.
 * Build one, share it between all threads, and close it when the application ends.
 *
 * <p>Successive IDs come from different boxes, so they are only as ordered as those boxes' clocks.
 */
public final class MintmarkClient implements IdSource, AutoCloseable {
    private static final long TIMER_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

    private final Background background;
    private final ServerPool pool;
    private final Coalescer coalescer;
    private final @Nullable Prefetch prefetch;

    private MintmarkClient(Builder builder) {
        List<Server> servers = new ArrayList<>();
        builder.localByUrl.forEach((url, local) -> servers.add(new Server(builder.endpoint(url), local)));
        Duration timeout = builder.timeout;
        int count = builder.prefetchCount;
        background = new Background(builder.threadFactory);
        pool = new ServerPool(servers, background, timeout, builder.hedgeAfter);
        Fetcher fetcher = new Fetcher(pool, background, builder.hedgeAfter);
        coalescer = new Coalescer(fetcher, pool, background, timeout);
        prefetch = count == 0 ? null : new Prefetch(() -> fetcher.fetchLater(count, timeout), builder.maxAge);
        background.loop("mintmark-client-timer", this::tick);
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Returns a new, positive ID.
     *
     * @throws IdUnavailableException if no box serves within the time-out, the client is closed, or the thread is
     *     interrupted when it has to wait. The thread then stays interrupted.
     */
    @Override
    public long nextId() {
        long id = prefetched();
        if (id != Prefetch.NONE) {
            return id;
        }
        long[] one = new long[1];
        coalescer.fill(one);
        return one[0];
    }

    /** Returns at once. A refusal fails the future with {@link IdUnavailableException}. */
    @Override
    public CompletableFuture<Long> nextIdAsync() {
        long id = prefetched();
        return id != Prefetch.NONE ? CompletableFuture.completedFuture(id) : coalescer.submit();
    }

    /** Fills the array with new IDs in ascending order. It fails like {@link #nextId}, and then writes no more. */
    @Override
    public void nextIds(long[] into) {
        if (into.length > 0) {
            coalescer.fill(into);
            Arrays.sort(into); // Its parts may come from boxes whose clocks differ.
        }
    }

    /** Fails the calls that are waiting, and all later ones. */
    @Override
    public void close() {
        background.close();
        pool.close();
        coalescer.expire();
    }

    private long prefetched() {
        return prefetch == null || background.isClosed() ? Prefetch.NONE : prefetch.take();
    }

    private long tick() {
        background.logFailure();
        long nextDeadlineNanos = coalescer.expire();
        pool.maintain();
        return Math.min(nextDeadlineNanos, TIMER_INTERVAL_NANOS);
    }

    /** A wrong option throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Map<String, Boolean> localByUrl = new LinkedHashMap<>();
        private Duration timeout = Duration.ofSeconds(5);
        private Duration hedgeAfter = Duration.ofMillis(50);
        private int prefetchCount;
        private Duration maxAge = Duration.ZERO;
        private @Nullable Supplier<String> token;
        private @Nullable SSLSocketFactory tls;

        // Tests replace these.
        Endpoint.Resolver resolver = InetAddress::getAllByName;
        ThreadFactory threadFactory = Thread::new;

        private Builder() {}

        /**
         * Adds boxes of the caller's own data centre, such as {@code http://a:7410}. They share the load. A URL may stand
         * for several boxes: a balancer, or a name with several addresses.
         */
        public Builder servers(String... urls) {
            Stream.of(urls).forEach(url -> localByUrl.put(Endpoint.base(url), true));
            return this;
        }

        /** Adds boxes that are asked only while none of the {@link #servers} serves. */
        public Builder fallbackServers(String... urls) {
            Stream.of(urls).forEach(url -> localByUrl.putIfAbsent(Endpoint.base(url), false));
            return this;
        }

        /** How long a whole call may take, with all its retries: 5 s by default. */
        public Builder timeout(Duration timeout) {
            this.timeout = inRange("timeout", timeout);
            return this;
        }

        /** How long a box may take before another is asked as well: 50 ms by default. Keep it above the round trip. */
        public Builder hedgeAfter(Duration delay) {
            this.hedgeAfter = inRange("hedgeAfter", delay);
            return this;
        }

        /**
         * Serves single IDs from batches of {@code count} that are fetched ahead, and drops those older than {@code
         * maxAge}. It is off by default, since an ID may then be dated up to {@code maxAge} before its call.
         */
        public Builder prefetch(int count, Duration maxAge) {
            if (count < 1 || count > BoxApi.MAX_IDS_PER_REQUEST) {
                throw new IllegalArgumentException(
                        "a prefetch of " + count + " is out of range; use 1 to " + BoxApi.MAX_IDS_PER_REQUEST);
            }
            this.maxAge = inRange("maxAge", maxAge);
            this.prefetchCount = count;
            return this;
        }

        /** The token that the boxes ask for. White space around it is not part of it. */
        public Builder token(String token) {
            String checked = Endpoint.token(token);
            return token(() -> checked);
        }

        /**
         * The same for a token that changes. The supplier is asked for each request, on any thread, so it must not
         * block. If it throws, that request fails and is tried again.
         */
        public Builder token(Supplier<String> token) {
            this.token = requireNonNull(token, "token");
            return this;
        }

        /** Decides which certificates {@code https} boxes may have. By default those that the JVM trusts. */
        public Builder sslContext(SSLContext context) {
            this.tls = context.getSocketFactory();
            return this;
        }

        /**
         * Compares the boxes that answer, and returns the client. Boxes that do not are compared when they do.
         *
         * @throws IllegalStateException if two boxes could mint the same ID, or one turns down the token
         */
        public MintmarkClient build() {
            if (!localByUrl.containsValue(true)) {
                throw new IllegalArgumentException(
                        "no server is named; give at least one, such as http://127.0.0.1:7410");
            }
            MintmarkClient client = new MintmarkClient(this);
            try {
                client.pool.open();
                client.background.start();
                return client;
            } catch (RuntimeException | Error e) {
                client.close();
                throw e;
            }
        }

        /** Asks each box for its status, and builds no client. */
        public List<BoxReport> reports() {
            return localByUrl.keySet().stream().map(this::report).toList();
        }

        private BoxReport report(String url) {
            try (Connection connection = new Connection(endpoint(url))) {
                return BoxApi.status(connection, System.nanoTime() + timeout.toNanos())
                        .report(url);
            } catch (IOException e) {
                return new BoxReport(url, null, ServerException.causedBy(e).getMessage());
            } catch (ServerException e) {
                return new BoxReport(url, null, e.getMessage());
            }
        }

        private Endpoint endpoint(String url) {
            return new Endpoint(url, token, tls, resolver);
        }

        private static Duration inRange(String name, Duration value) {
            if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException(name + " " + value + " is out of range; use 1 ms to 1 h");
            }
            return value;
        }
    }
}
