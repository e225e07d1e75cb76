package io.mintmark.internal.result;

import io.mintmark.Alarm;
import io.mintmark.Era;
import io.mintmark.Layout;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Each record holds the fields of the API's class of the same name. A record's constructor is public, so a new field
 * would break its callers. Kept here, it has no callers outside Mintmark.
 */
public final class Results {
    private Results() {}

    public record Status(
            @Nullable Refusal refusal,
            int datacenter,
            List<Integer> nodeIds,
            String holder,
            @Nullable String registryId,
            @Nullable Instant mintUntil,
            Duration leaseRemaining,
            Duration lease,
            @Nullable Duration clockOffset,
            String registry,
            @Nullable Era era,
            @Nullable Instant registryCreated,
            io.mintmark.@Nullable Settling settling) {}

    public record Totals(long ids, Map<Refusal.Reason, Long> refusals, Map<Alarm.Kind, Long> alarms) {}

    public record Settling(Instant until, String reason) {}

    public record Description(
            String id,
            Layout layout,
            List<Integer> datacenters,
            Duration longestLease,
            Instant notBefore,
            io.mintmark.@Nullable Settling settling) {}

    public record Node(int nodeId, int datacenter, @Nullable String holder, Instant mintUntil, boolean reserved) {}

    public record Nodes(
            Registry.Description registry,
            List<Registry.Node> inUse,
            SortedMap<Integer, Integer> free,
            List<Integer> corrupt) {}

    public record Damage(String key, String problem, String risk) {}

    public record Moved(int moved, int left, List<String> holders, boolean finished) {}
}
