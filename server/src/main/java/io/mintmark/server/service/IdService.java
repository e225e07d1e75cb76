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
    private static final Refusal OVERLOADED =
            new Refusal(Refusal.Reason.OVERLOADED, "too many batches are already waiting for IDs; add lanes or boxes");

    public static final Refusal DRAINING = new Refusal(Refusal.Reason.NO_LEASE, "this box is shutting down");

    private static final Duration LISTING_AGE = Duration.ofSeconds(10);

    private final Mintmark box;
    private final Map<ScheduledExecutorService, MintQueue> lines = new ConcurrentHashMap<>();
    private final Rejections rejections;
    private final RecentAlarms alarms;
    private final RequestMetrics requestMetrics;
    private final Semaphore roomForBatches = new Semaphore(Limits.WAITING_IDS);
    private volatile boolean refusing;
    private volatile boolean draining;
    private volatile boolean stopping;

    public IdService(Mintmark box, Rejections rejections, RecentAlarms alarms, RequestMetrics requestMetrics) {
        this.requestMetrics = requestMetrics;
        this.alarms = alarms;
        this.box = box;
        this.rejections = rejections;
    }

    public static int parseCount(String text) {
        boolean number = !text.isEmpty() && text.length() < 10 && text.chars().allMatch(c -> c >= '0' && c <= '9');
        return requireCount(number ? Integer.parseInt(text) : 0);
    }

    public static int requireCount(int count) {
        if (count < 1 || count > Limits.COUNT) {
            throw new IllegalArgumentException(
                    "count must be a whole number from 1 to " + Limits.COUNT + "; for more, ask several times");
        }
        return count;
    }

    /**
     * Mints on the caller's event loop, goes on there after any wait, and puts the outcome into a protocol's form.
     * Cancelling the future ends the wait.
     */
    public <T> CompletableFuture<T> mint(
            RequestMetrics.Protocol protocol,
            int count,
            ScheduledExecutorService loop,
            Function<long[], T> minted,
            Function<Refusal, T> refused) {
        return requestMetrics.measure(protocol, () -> {
            CompletableFuture<long[]> minting = mint(count, loop);
            CompletableFuture<T> reply = minting.handle((ids, failure) -> {
                if (failure instanceof IdUnavailableException unavailable) {
                    // Under too much load, new connections would only add to it.
                    setRefusing(unavailable.reason() != Refusal.Reason.OVERLOADED);
                    return refused.apply(unavailable.refusal());
                }
                setRefusing(false);
                return minted.apply(ids);
            });
            if (!reply.isDone()) {
                var unused = reply.whenComplete((message, failure) -> minting.cancel(false));
            }
            return reply;
        });
    }

    private CompletableFuture<long[]> mint(int count, ScheduledExecutorService loop) {
        if (requireCount(count) == 1) {
            return join(count, loop);
        }
        int room = Math.max(count, Limits.WAITING_IDS / Limits.WAITING_BATCHES);
        if (!roomForBatches.tryAcquire(room)) {
            rejections.count(Rejections.Cause.TOO_MANY_WAITING_IDS);
            return CompletableFuture.failedFuture(new IdUnavailableException(OVERLOADED));
        }
        CompletableFuture<long[]> batch = join(count, loop);
        var unused = batch.whenComplete((ids, failure) -> roomForBatches.release(room));
        return batch;
    }

    private CompletableFuture<long[]> join(int count, ScheduledExecutorService loop) {
        long[] ids = new long[count];
        return lines.computeIfAbsent(loop, MintQueue::new).join(box.beginIds(ids), ids);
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
    public @Nullable Refusal notReadyReason() {
        Refusal refusal = box.status().refusal();
        setRefusing(refusal != null);
        return draining ? DRAINING : refusal;
    }

    /** Whether the box can mint now. A draining one still can. */
    public boolean checkCanMint() {
        var unused = notReadyReason();
        return !refusing;
    }

    /** Whether the last check, or the last try, found that the box cannot mint. It costs nothing. */
    public boolean isRefusing() {
        return refusing;
    }

    public JsonObject status() {
        return Json.status(box, notReadyReason(), alarms.newestFirst());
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

    public boolean isStopping() {
        return stopping;
    }

    /** Tells streams and watches to end. */
    public void stop() {
        stopping = true;
    }

    /** All event loops read the flag, so it is written only when it changes. */
    private void setRefusing(boolean now) {
        if (refusing != now) {
            refusing = now;
        }
    }
}
