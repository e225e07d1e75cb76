package io.mintmark.redis;

import io.mintmark.testkit.LossContract;
import io.mintmark.testkit.Redis;
import io.mintmark.testkit.Relay;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisLossIT extends LossContract {
    @TempDir
    Path folder;

    @Test
    void aSentinelFailoverToALaggingReplica() throws Exception {
        try (Redis primary = new Redis(folder);
                Relay replication = new Relay(primary.port());
                Redis replica = Redis.replica(folder, replication.port());
                Redis sentinel = Redis.sentinel(folder, primary)) {
            sentinel.await("master-link-status\nok", "SENTINEL", "REPLICAS", Redis.MASTER);
            survives(sentinel.sentinelUrl("ids"), Check.UNTIL_RENEWED, () -> {
                replica.await(primary.cli("HGET", "ids", "fence"), "HGET", "ids", "fence");
                replication.cut();
                return primary::kill;
            });
        }
    }

    @Test
    void aRestartFromAnOldSnapshot() throws Exception {
        try (Redis redis = new Redis(folder)) {
            survives(redis.url("ids"), Check.UNTIL_RENEWED, () -> {
                redis.cli("SAVE");
                return () -> {
                    redis.kill();
                    redis.restart();
                };
            });
        }
    }

    @Test
    void flushAll() throws Exception {
        try (Redis redis = new Redis(folder)) {
            survives(redis.url("ids"), Check.UNTIL_RENEWED, () -> () -> redis.cli("FLUSHALL"));
        }
    }
}
