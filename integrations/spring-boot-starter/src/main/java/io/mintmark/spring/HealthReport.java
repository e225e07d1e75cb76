package io.mintmark.spring;

import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Status;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the health indicators of Boot 3 and Boot 4, whose classes differ, both say. */
record HealthReport(String status, Map<String, Object> details) {
    static HealthReport of(@Nullable ManagedIds ids) {
        if (ids == null) {
            return new HealthReport("UP", Map.of()); // A test has replaced the bean with a mock.
        }
        Mintmark box = ids.box();
        if (box == null) {
            return ofServers(ids);
        }
        Status status = box.status();
        Refusal refusal = status.refusal();
        return refusal != null
                ? refusing(refusal)
                : new HealthReport("UP", Map.of("datacenter", status.datacenter(), "nodeIds", status.nodeIds()));
    }

    /** Only a call tells whether the servers serve. */
    private static HealthReport ofServers(IdSource ids) {
        try {
            ids.nextId();
            return new HealthReport("UP", Map.of());
        } catch (IdUnavailableException e) {
            return refusing(e.refusal());
        }
    }

    private static HealthReport refusing(Refusal refusal) {
        return new HealthReport(
                "OUT_OF_SERVICE", Map.of("code", refusal.reason().toString(), "detail", refusal.detail()));
    }
}
