package com.example;

import io.mintmark.Alarm;
import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.PendingIds;
import io.mintmark.Registry;
import io.mintmark.Status;
import io.mintmark.micrometer.MintmarkMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

public class Main {
    public static void main(String[] args) throws Exception {
        try (Mintmark ids = Mintmark.builder().standalone().open()) {
            long id = ids.nextId();
            long[] many = ids.nextIds(1_000);
            Instant when = ids.layout().decode(id).time();
            System.out.println("ascending " + (id < many[0]) + ", past " + !when.isAfter(Instant.now()));
        }

        try (Registry registry = options().openRegistry()) {
            System.out.println("serves " + registry.init().datacenters());
            registry.initAbove(1);
            registry.reserve(List.of(600));
            Registry.Node node = registry.nodes().inUse().get(0);
            System.out.println("reserved " + node.nodeId() + " " + node.reserved());
            registry.unreserve(List.of(600));
        }

        Mintmark box = options().nodeId(700).onAlarm((Alarm alarm) -> System.out.println(alarm.kind())).start();
        box.awaitReady();
        long[] batch = new long[10];
        PendingIds pending = box.beginIds(batch);
        for (long nanos; (nanos = pending.advance()) > 0; ) {
            LockSupport.parkNanos(nanos);
        }
        Status status = box.status();
        System.out.println("ready " + status.ready() + " with " + status.nodeIds() + ", minted " + box.totals().ids());
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        new MintmarkMetrics(box).bindTo(meters);
        System.out.println("gauge " + meters.get("mintmark.ready").gauge().value());
        box.close();

        try {
            IdSource closed = box;
            closed.nextId();
        } catch (IdUnavailableException e) {
            System.out.println("refused " + e.reason());
        }
        try {
            Mintmark.builder().lanes(0);
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }

    private static Mintmark.Builder options() {
        return Mintmark.builder()
                .registry("file:registry")
                .datacenter(1)
                .layout(Layout.parse("mintmark"))
                .lease(Duration.ofSeconds(30))
                .maxClockStep(Duration.ofMillis(5))
                .assumeNew(true);
    }
}
