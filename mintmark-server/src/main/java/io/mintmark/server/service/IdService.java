package io.mintmark.server.service;

import com.google.gson.JsonObject;
import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import io.mintmark.Status;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every protocol offers, without ever blocking. A caller's mistake is an {@link IllegalArgumentException}. */
public final class IdService {
    private static final Refusal OVERLOADED = new Refusal(
            Refusal.Reason.OVERLOADED,
            "batches of " + Limits.WAITING_IDS + " IDs in all are already waiting; add lanes or boxes");

    public static final Refusal DRAINING = new Refusal(Refusal.Reason.NO_LEASE, "this box is shutting down");

    private static final Duration LISTING_AGE = Duration.ofSeconds(10);

    private final Mintmark box;
    private final Map<ScheduledExecutorService, WaitingLine> lines = new ConcurrentHashMap<>();
    private final Rejections rejections;
    private final RecentAlarms alarms;
    private final Traffic traffic;
    private final Semaphore roomForBatches = new Semaphore(Limits.WAITING_IDS);
    private volatile boolean draining;

    public IdService(Mintmark box, Rejections rejections, RecentAlarms alarms, Traffic traffic) {
        this.traffic = traffic;
        this.alarms = alarms;
        this.box = box;
        this.rejections = rejections;
    }

    public static int parseCount(String text) {
        boolean number = !text.isEmpty() && text.length() < 10 && text.chars().allMatch(c -> c >= '0' && c <= '9');
        return requireCount(number ? Integer.parseInt(text) : 0);
    }

    private static int requireCount(int count) {
        if (count < 1 || count > Limits.COUNT) {
            throw new IllegalArgumentException(
                    "count must be a whole number from 1 to " + Limits.COUNT + "; for more, ask several times");
        }
        return count;
    }

    /** Mints on the caller's event loop, goes on there after any wait, and puts the outcome into a protocol's form. */
    public <T> CompletableFuture<T> mint(
            Traffic.Protocol protocol,
            int count,
            ScheduledExecutorService loop,
            Function<long[], T> minted,
            Function<Refusal, T> refused) {
        return traffic.measure(
                protocol,
                () -> mint(count, loop).handle((ids, failure) -> {
                    if (failure instanceof IdUnavailableException unavailable) {
                        return refused.apply(unavailable.refusal());
                    }
                    return minted.apply(ids);
                }));
    }

    private CompletableFuture<long[]> mint(int count, ScheduledExecutorService loop) {
        if (requireCount(count) == 1) {
            return join(count, loop);
        }
        if (!roomForBatches.tryAcquire(count)) {
            rejections.count(Rejections.Cause.TOO_MANY_WAITING_IDS);
            return CompletableFuture.failedFuture(new IdUnavailableException(OVERLOADED));
        }
        CompletableFuture<long[]> batch = join(count, loop);
        var unused = batch.whenComplete((ids, failure) -> roomForBatches.release(count));
        return batch;
    }

    private CompletableFuture<long[]> join(int count, ScheduledExecutorService loop) {
        long[] ids = new long[count];
        return lines.computeIfAbsent(loop, WaitingLine::new).join(box.beginIds(ids), ids);
    }

    /** Whether the box is the one that a caller takes it for. Null matches anything. */
    public boolean isOf(@Nullable String registryId, @Nullable String datacenter) {
        if (registryId == null && datacenter == null) {
            return true;
        }
        Status status = box.status();
        return (registryId == null || registryId.equals(status.registryId()))
                && (datacenter == null || datacenter.equals(Integer.toString(status.datacenter())));
    }

    public Layout layout() {
        return box.layout();
    }

    /** Why no new caller should be sent here, or null. */
    public @Nullable Refusal unreadiness() {
        return draining ? DRAINING : box.status().refusal();
    }

    public JsonObject status() {
        return Json.status(box, unreadiness(), alarms.newestFirst());
    }

    /** One listing serves all viewers, so that they put no load on the registry. */
    public CompletableFuture<Registry.Nodes> nodes() {
        return box.nodes(LISTING_AGE);
    }

    public boolean isDraining() {
        return draining;
    }

    /** Turns the box unready. It still serves the requests that reach it. */
    public void drain() {
        draining = true;
    }
}
