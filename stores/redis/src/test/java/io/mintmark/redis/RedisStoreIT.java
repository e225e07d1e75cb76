package io.mintmark.redis;

import static io.mintmark.testkit.RegistryServer.storeAt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.LibraryBox;
import io.mintmark.testkit.Redis;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.ServerStoreContract;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisStoreIT extends ServerStoreContract {
    private Path folder;
    private Redis redis;

    @BeforeAll
    void start(@TempDir Path folder) {
        this.folder = folder;
        redis = new Redis(folder, Redis.DURABLE);
    }

    @AfterAll
    void stop() {
        redis.close();
    }

    @Override
    protected RegistryServer server() {
        return redis;
    }

    @Test
    void theWholeRegistryIsOneKeyOfTheNamedDatabase() {
        boxAt("redis://127.0.0.1:" + redis.port() + "/3").lanes(4).open().close();

        assertThat(redis.cli("-n", "3", "KEYS", "*")).isEqualTo("mintmark:registry");
    }

    @Test
    void eachAddressOfANameIsTried() throws Exception {
        LibraryBox.mintsAtSecondAddress(folder, "redis.test", redis.port(), "redis://redis.test:" + redis.port());
    }

    @Test
    void theEraIsNewAfterARestartAndEachPromotionAndAReplicaIsNeverUsed() throws StoreException {
        try (Redis primary = new Redis(folder);
                Redis other = Redis.replica(folder, primary.port(), "replica-read-only no");
                Store store = storeAt(other.url("era"))) {
            List<String> eras = new ArrayList<>();
            for (int round = 0; round < 2; round++) {
                assertThatThrownBy(() -> store.read("header")).hasMessageContaining("it is a replica");
                assertThatThrownBy(() -> store.compareAndSet("header", null, "a"))
                        .hasMessageContaining("it is a replica");
                other.cli("REPLICAOF", "NO", "ONE");
                eras.add(store.era(""));
                assertThat(store.list()).isEmpty();
                other.cli("REPLICAOF", "127.0.0.1", Integer.toString(primary.port()));
                other.await("master_link_status:up", "INFO");
            }
            for (int round = 0; round < 2; round++) {
                try (Store fresh = storeAt(primary.url("era"))) {
                    eras.add(fresh.era(""));
                }
                primary.kill();
                primary.restart();
            }

            assertThat(eras).doesNotHaveDuplicates();
        }
    }

    @Test
    void settingsThatLoseWritesAreNamed() throws StoreException {
        try (Redis own = new Redis(folder, "maxmemory 100mb", "maxmemory-policy allkeys-lru");
                Store store = storeAt(own.url("faults"))) {
            assertThat(store.durabilityFault()).contains("maxmemory-policy");
            own.cli("CONFIG", "SET", "maxmemory-policy", "volatile-lru", "appendfsync", "always");
            assertThat(store.durabilityFault()).contains("appendonly yes");
            own.cli("CONFIG", "SET", "appendonly", "yes");
            assertThat(store.durabilityFault()).isNull();
            own.cli("CONFIG", "SET", "appendfsync", "everysec");
            assertThat(store.durabilityFault()).contains("appendfsync always");
            own.cli("ACL", "SETUSER", "default", "-config");
            assertThat(store.durabilityFault()).isNull();
        }
    }

    @Test
    void aUrlThatDoesNotFitTheServerIsRefused() {
        String host = "127.0.0.1:" + redis.port();
        redis.cli("SET", "taken", "text");

        assertRefused("redis://" + host + "," + host, "it is in no cluster");
        assertRefused("redis://" + host + "?sentinel-master=main", "it is no Sentinel");
        assertRefused("redis://" + host + "/99", "DB index is out of range");
        assertRefused(redis.url("taken"), "WRONGTYPE");
    }
}
