package io.mintmark.etcd;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.mintmark.Alarm;
import io.mintmark.Mintmark;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.Together;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDataCentreIT {
    private static final Logger LOG = Logger.getLogger("io.mintmark");

    @Test
    void boxesThatStartAtOnceTakeAndKeepAllNodeIds(@TempDir Path folder) throws Exception {
        LOG.setLevel(Level.SEVERE);
        try (EtcdCluster etcd = new EtcdCluster(folder, 3)) {
            Supplier<Mintmark.Builder> builder = () ->
                    Mintmark.builder().registry(etcd.url("full")).datacenter(1).assumeNew(true);
            long startNanos = System.nanoTime();
            List<Mintmark> boxes = Together.run(512, index -> builder.get().open());
            System.out.printf("512 leases after %d ms%n", NANOSECONDS.toMillis(System.nanoTime() - startNanos));
            try (Mintmark extra = builder.get().start()) {
                List<Instant> firstEnds =
                        boxes.stream().map(box -> box.status().mintUntil()).toList();
                JsonObject before = etcd.post("/v3/maintenance/status", "{}");
                Await.until(
                        "all have renewed",
                        () -> IntStream.range(0, 512)
                                .allMatch(i -> boxes.get(i).status().mintUntil().isAfter(firstEnds.get(i))));
                printGrowth(before, etcd.post("/v3/maintenance/status", "{}"));
                assertThat(boxes.stream()
                                .map(box -> box.layout().decode(box.nextId()).node())
                                .sorted())
                        .containsExactlyElementsOf(
                                IntStream.range(512, 1024).boxed().toList());
                assertThat(boxes).allMatch(box -> box.totals().alarms().get(Alarm.Kind.LEASE_LOST) == 0);
                assertThat(extra.status().refusal().detail()).contains("512 of 512 in use");
            } finally {
                Together.run(16, part -> {
                    boxes.subList(32 * part, 32 * part + 32).forEach(Mintmark::close);
                    return part;
                });
            }
            assertThat(builder.get().openRegistry().nodes().free()).isEqualTo(Map.of(1, 512));
        } finally {
            LOG.setLevel(null);
        }
    }

    private static void printGrowth(JsonObject before, JsonObject after) {
        long writes = after.getAsJsonObject("header").get("revision").getAsLong()
                - before.getAsJsonObject("header").get("revision").getAsLong();
        long bytes =
                after.get("dbSizeInUse").getAsLong() - before.get("dbSizeInUse").getAsLong();
        System.out.printf("%d renewals grew etcd by %d bytes each%n", writes, bytes / writes);
    }
}
