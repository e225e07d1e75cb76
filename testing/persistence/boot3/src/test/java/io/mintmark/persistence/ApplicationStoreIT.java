package io.mintmark.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.mintmark.IdSource;
import io.mintmark.Layout;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.MongoDb;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Redis;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.SelfSigned;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The registry in the application's own Redis or MongoDB. */
class ApplicationStoreIT {
    private static final String OTHERS = "Jdbc|DataSource|R2dbc|Reactive|Mybatis";

    @TempDir
    Path folder;

    static class OwnRedisFactory {
        @Bean
        LettuceConnectionFactory redisConnectionFactory() {
            return new LettuceConnectionFactory("127.0.0.1", Ports.free());
        }
    }

    static class TenantFactory {
        @Bean
        MongoClient client(Environment environment) {
            return MongoClients.create(environment.getRequiredProperty("spring.mongodb.uri"));
        }

        @Bean
        MongoDatabaseFactory factory(MongoClient client) {
            return new SimpleMongoClientDatabaseFactory(client, "tenant") {};
        }
    }

    @Test
    void redisWithALoginADatabaseAndAnSslBundle() throws StoreException {
        SelfSigned server = SelfSigned.make(folder, "server");
        int port = Ports.free();
        try (Redis redis = new Redis(
                folder,
                "user ids on >p@ss/+% ~* +@all",
                "tls-port " + port,
                "tls-auth-clients no",
                "tls-cert-file " + server.cert(),
                "tls-key-file " + server.key())) {
            assertMintsAndReleases(
                    "redis://127.0.0.1:" + redis.port() + "/2",
                    onRedis()
                            .properties(
                                    "spring.data.redis.host=127.0.0.1",
                                    "spring.data.redis.port=" + port,
                                    "spring.data.redis.database=2",
                                    "spring.data.redis.username=ids",
                                    "spring.data.redis.password=p@ss/+%",
                                    "spring.data.redis.ssl.bundle=redis",
                                    "spring.ssl.bundle.pem.redis.truststore.certificate=file:" + server.cert()));
        }
    }

    @Test
    void redisBehindASentinel() throws StoreException {
        try (Redis redis = new Redis(folder);
                Redis sentinel = Redis.sentinel(folder, redis, "requirepass watch")) {
            assertMintsAndReleases(
                    "redis://127.0.0.1:" + redis.port() + "/3",
                    onRedis()
                            .properties(
                                    "spring.data.redis.database=3",
                                    "spring.data.redis.sentinel.master=" + Redis.MASTER,
                                    "spring.data.redis.sentinel.password=watch",
                                    "spring.data.redis.sentinel.nodes=127.0.0.1:" + sentinel.port()));
        }
    }

    @Test
    void aRedisCluster() throws StoreException {
        try (Redis redis = new Redis(folder, "cluster-enabled yes", "cluster-port " + Ports.free())) {
            redis.cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
            redis.await("cluster_state:ok", "CLUSTER", "INFO");
            String nodes = "127.0.0.1:" + Ports.free() + ",127.0.0.1:" + redis.port();

            assertMintsAndReleases(
                    "redis://" + nodes, onRedis().properties("spring.data.redis.cluster.nodes=" + nodes));
        }
    }

    @Test
    void aRedisFactoryThatBootDidNotMakeIsRefused() {
        assertThatThrownBy(onRedis(OwnRedisFactory.class).properties("spring.data.redis.port=" + Ports.free())::run)
                .hasStackTraceContaining("Set mintmark.registry=redis://");
    }

    @Test
    void redisNeedsADataCentre() {
        assertThatThrownBy(Applications.without(OTHERS + "|Mongo")
                        .properties("mintmark.registry=redis", "spring.data.redis.port=" + Ports.free())::run)
                .hasStackTraceContaining("mintmark.datacenter");
    }

    @Test
    void mongoDbUnlessTheFactoryMayRoute() throws StoreException {
        try (MongoDb mongo = MongoDb.single(folder)) {
            String url = mongo.url("shop");
            String[] properties = {
                "mintmark.registry=mongodb", "spring.data.mongodb.uri=" + url, "spring.mongodb.uri=" + url
            };

            assertMintsAndReleases(url, Applications.without(OTHERS + "|Redis").properties(properties));
            assertThatThrownBy(Applications.without(OTHERS + "|Redis", TenantFactory.class)
                            .properties(properties)::run)
                    .hasStackTraceContaining("it may choose among databases");
        }
    }

    private static SpringApplicationBuilder onRedis(Class<?>... sources) {
        return Applications.without(OTHERS + "|Mongo", sources)
                .properties("mintmark.registry=redis", "mintmark.datacenter=1");
    }

    private static void assertMintsAndReleases(String url, SpringApplicationBuilder application) throws StoreException {
        int nodeId;
        try (ConfigurableApplicationContext context = application.run()) {
            nodeId = Layout.DEFAULT
                    .decode(context.getBean(IdSource.class).nextId())
                    .node();
        }
        try (Store store = RegistryServer.storeAt(url)) {
            assertThat(store.read("node-" + nodeId)).contains(" holder= ");
        }
    }
}
