package io.mintmark.redis;

import static io.mintmark.testkit.RegistryServer.storeAt;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Redis;
import io.mintmark.testkit.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The first Sentinel of the URL is down, and the other has a password of its own. */
class RedisSentinelIT extends StoreContract {
    private static Redis primary;
    private static Redis sentinel;
    private static String hosts;

    @BeforeAll
    static void start(@TempDir Path folder) {
        primary = new Redis(folder, "requirepass data");
        sentinel = Redis.sentinel(folder, primary, "requirepass 100%", "sentinel auth-pass main data");
        hosts = "redis://:data@127.0.0.1:" + Ports.free() + ",127.0.0.1:" + sentinel.port();
    }

    @AfterAll
    static void stop() {
        sentinel.close();
        primary.close();
    }

    @Override
    protected Store open(String name) {
        return storeAt(hosts + "/2?sentinel-master=main&name=" + name + "&sentinel-password=100%25");
    }

    @Test
    void aWrongUrlIsRefused() {
        String host = "127.0.0.1:" + sentinel.port();

        assertRefused("redis://:100%25@" + host, "it is a Sentinel; add ?sentinel-master=NAME");
        assertRefused("redis://" + host + "?sentinel-master=main", "NOAUTH");
        assertRefused("redis://" + host + "?sentinel-master=other&sentinel-password=100%25", "no master named other");
    }

    @Test
    void aPrimaryThatWasReplacedGetsNoMoreWritesAlthoughItStillTakesThem(@TempDir Path folder) throws StoreException {
        try (Redis old = new Redis(folder);
                Redis next = Redis.replica(folder, old.port());
                Redis watcher = Redis.sentinel(folder, old);
                Store store = storeAt(watcher.sentinelUrl("ids"))) {
            String era = store.era("");
            watcher.await("OK", "SENTINEL", "FAILOVER", Redis.MASTER);
            watcher.await(Integer.toString(next.port()), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", Redis.MASTER);

            store.compareAndSet("header", null, "a");

            assertThat(next.cli("HGET", "ids", "header")).isEqualTo("a");
            assertThat(store.era(era)).isNotEqualTo(era);
        }
    }
}
