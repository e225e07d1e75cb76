package io.mintmark.redis;

import static io.mintmark.testkit.RegistryServer.storeAt;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Redis;
import io.mintmark.testkit.StoreContract;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A primary with all slots, and its replica, which comes first in the URL. */
class RedisClusterIT extends StoreContract {
    private static List<Redis> nodes;

    @BeforeAll
    static void start(@TempDir Path folder) {
        nodes = Stream.generate(() -> new Redis(folder, "cluster-enabled yes", "cluster-port " + Ports.free()))
                .limit(2)
                .toList();
        Redis replica = nodes.get(0);
        Redis primary = nodes.get(1);
        String busPort = primary.cli("CONFIG", "GET", "cluster-port").replaceAll("\\D", "");
        primary.cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
        replica.cli("CLUSTER", "MEET", "127.0.0.1", Integer.toString(primary.port()), busPort);
        replica.await("OK", "CLUSTER", "REPLICATE", primary.cli("CLUSTER", "MYID"));
        replica.await("master_link_status:up", "INFO");
        nodes.forEach(node -> node.await("cluster_state:ok", "CLUSTER", "INFO"));
    }

    @AfterAll
    static void stop() {
        nodes.forEach(Redis::close);
    }

    @Override
    protected Store open(String name) {
        return storeAt(nodes.stream()
                .map(node -> "127.0.0.1:" + node.port())
                .collect(joining(",", "redis://", "?name=" + name)));
    }

    @Test
    void theStoreFollowsAFailoverIntoANewEra() throws StoreException {
        try (Store store = open("failover")) {
            store.compareAndSet("header", null, "a");
            String era = store.era("");
            nodes.get(0).cli("CLUSTER", "FAILOVER");
            nodes.get(1).await("master_link_status:up", "INFO");

            assertThatThrownBy(() -> store.read("header")).hasMessageContaining("MOVED");
            assertThat(store.read("header")).isEqualTo("a");
            assertThat(store.era(era)).isNotEqualTo(era);
        }
    }
}
