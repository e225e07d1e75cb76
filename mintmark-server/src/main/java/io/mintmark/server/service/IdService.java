package io.mintmark.server.service;

import com.google.gson.JsonObject;
import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Status;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** What every protocol offers, without ever blocking. A caller's mistake is an {@link IllegalArgumentException}. */
public final class IdService {
    public static final int MAX_COUNT = 10_000;

    private static final Refusal DRAINING = new Refusal(Refusal.Reason.NO_LEASE, "this box is shutting down");

    private final Mintmark box;
    private final Map<ScheduledExecutorService, WaitingLine> lines = new ConcurrentHashMap<>();
    private volatile boolean draining;

    public IdService(Mintmark box) {
        this.box = box;
    }

    public static int parseCount(String text) {
        boolean number = !text.isEmpty() && text.length() < 10 && text.chars().allMatch(c -> c >= '0' && c <= '9');
        return requireCount(number ? Integer.parseInt(text) : 0);
    }

    private static int requireCount(int count) {
        if (count < 1 || count > MAX_COUNT) {
            throw new IllegalArgumentException(
                    "count must be a whole number from 1 to " + MAX_COUNT + "; for more, ask several times");
        }
        return count;
    }

    /** Mints on the caller's event loop, and goes on there after any wait. A refusal fails the future. */
    public CompletableFuture<long[]> mint(int count, ScheduledExecutorService loop) {
        long[] ids = new long[requireCount(count)];
        return lines.computeIfAbsent(loop, WaitingLine::new).join(box.beginIds(ids), ids);
    }

    /** The refusal that failed a future of {@link #mint}. Any other failure is a bug, and is thrown again. */
    public static IdUnavailableException refusalIn(Throwable failure) {
        if (failure instanceof IdUnavailableException refusal) {
            return refusal;
        }
        throw new CompletionException(failure);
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
        return Json.status(box.status(), unreadiness(), box.layout());
    }

    /** Turns the box unready. It still serves the requests that reach it. */
    public void drain() {
        draining = true;
    }
}
