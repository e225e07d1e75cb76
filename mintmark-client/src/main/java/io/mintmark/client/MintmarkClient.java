package io.mintmark.client;

import static java.util.Objects.requireNonNull;

import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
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
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "mintmark-client");
        thread.setDaemon(true);
        return thread;
    });

    // Callers' callbacks run here, so that a slow one holds up no request. Idle threads end by themselves.
    private final Executor callbacks = new ForkJoinPool();
    private final Roster roster;
    private final Coalescer coalescer;
    private final @Nullable Prefetch prefetch;

    private MintmarkClient(Builder builder) {
        List<Roster.Member> members = new ArrayList<>();
        builder.localByUrl.forEach((url, local) -> members.add(new Roster.Member(builder.endpoint(url), local)));
        roster = new Roster(members, threads);
        Fetcher fetcher = new Fetcher(roster, threads, builder.hedgeAfter);
        Duration timeout = builder.timeout;
        int count = builder.prefetchCount;
        coalescer = new Coalescer(fetcher, roster, timeout);
        prefetch = count == 0 ? null : new Prefetch(() -> fetcher.fetchLater(count, timeout), builder.maxAge);
        threads.execute(coalescer::run);
    }

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public long nextId() {
        long id = prefetched();
        return id != Prefetch.NONE ? id : await(new long[1])[0];
    }

    /** Returns at once. A refusal fails the future with {@link IdUnavailableException}. */
    public CompletableFuture<Long> nextIdAsync() {
        long id = prefetched();
        return id != Prefetch.NONE
                ? CompletableFuture.completedFuture(id)
                : coalescer
                        .submit(new long[1])
                        .whenCompleteAsync((ids, failure) -> {}, callbacks)
                        .thenApply(ids -> ids[0]);
    }

    @Override
    public void nextIds(long[] into) {
        if (into.length > 0) {
            Arrays.sort(await(into)); // Its parts may come from boxes whose clocks differ.
        }
    }

    /** Fails the calls that are waiting, and all later ones. */
    @Override
    public void close() {
        roster.close();
        threads.shutdownNow();
    }

    private long prefetched() {
        return prefetch == null || threads.isShutdown() ? Prefetch.NONE : prefetch.take();
    }

    private long[] await(long[] into) {
        try {
            return coalescer.submit(into).join();
        } catch (CompletionException e) {
            // Made anew, so that its stack trace is the caller's.
            throw new IdUnavailableException(((IdUnavailableException) requireNonNull(e.getCause())).refusal());
        }
    }

    /** A wrong option throws {@link IllegalArgumentException}. */
    public static final class Builder {
        private final Map<String, Boolean> localByUrl = new LinkedHashMap<>();
        private Duration timeout = Duration.ofSeconds(5);
        private Duration hedgeAfter = Duration.ofMillis(50);
        private int prefetchCount;
        private Duration maxAge = Duration.ZERO;
        private @Nullable String token;
        private @Nullable SSLSocketFactory tls;

        private Builder() {}

        /** Adds boxes of the caller's own data centre, such as {@code http://a:7410}. They share the load. */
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
            if (count < 1 || count > Endpoint.MOST_IDS_PER_REQUEST) {
                throw new IllegalArgumentException(
                        "a prefetch of " + count + " is out of range; use 1 to " + Endpoint.MOST_IDS_PER_REQUEST);
            }
            this.maxAge = inRange("maxAge", maxAge);
            this.prefetchCount = count;
            return this;
        }

        /** The token that the boxes ask for. White space around it is not part of it. */
        public Builder token(String token) {
            if (!token.strip().matches("[ -~]+")) {
                throw new IllegalArgumentException("the token must be one line of printable ASCII");
            }
            this.token = token.strip();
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
                client.roster.open();
                return client;
            } catch (IllegalStateException e) {
                client.close();
                throw e;
            }
        }

        /** Asks each box for its status, and builds no client. */
        public List<BoxReport> reports() {
            return localByUrl.keySet().stream()
                    .map(url -> endpoint(url).describe())
                    .toList();
        }

        private Endpoint endpoint(String url) {
            return new Endpoint(url, timeout, token, tls);
        }

        private static Duration inRange(String name, Duration value) {
            if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofHours(1)) > 0) {
                throw new IllegalArgumentException(name + " " + value + " is out of range; use 1 ms to 1 h");
            }
            return value;
        }
    }
}
