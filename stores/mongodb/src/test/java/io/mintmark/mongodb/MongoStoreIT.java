package io.mintmark.mongodb;

import static io.mintmark.testkit.RegistryServer.storeAt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.MongoDb;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.ServerStoreContract;
import java.nio.file.Path;
import java.util.Map;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MongoStoreIT extends ServerStoreContract {
    private MongoDb mongo;

    @BeforeAll
    void start(@TempDir Path folder) {
        mongo = MongoDb.replicaSet(folder, 1);
    }

    @AfterAll
    void stop() {
        mongo.close();
    }

    @Override
    protected RegistryServer server() {
        return mongo;
    }

    @Test
    void anApplicationsClientIsUsedAndLeftOpen() throws StoreException {
        try (MongoClient client = MongoClients.create(mongo.url("shop") + "?w=0")) {
            try (Store store = MongoStore.of(client, "shop")) {
                assertThat(store.compareAndSet("header", null, "a")).isTrue();
                assertThat(store.compareAndSet("header", null, "b")).isFalse();
            }

            assertThat(client.getDatabase("shop")
                            .getCollection("mintmark_registry")
                            .find())
                    .containsExactly(new Document(Map.of("_id", "header", "value", "a")));
        }
    }

    @Test
    void aReplicaSetThatCommitsWithoutItsJournalIsNamed() throws StoreException {
        try (Store store = open("faults")) {
            assertThat(store.durabilityFault()).isNull();
            commitWithJournal(false);
            assertThat(store.durabilityFault()).contains("writeConcernMajorityJournalDefault");
        } finally {
            commitWithJournal(true);
        }
    }

    @Test
    void withoutAMajorityNoWriteIsConfirmedAndNoneIsRead(@TempDir Path folder) throws StoreException {
        try (MongoDb set = MongoDb.replicaSet(folder, 2)) {
            int secondary = 1 - set.primary();
            try (Store store = storeAt(set.url("ids") + "?w=1&readPreference=secondary");
                    Store onSecondary = storeAt(set.url(set.ports().get(secondary), "ids"))) {
                store.compareAndSet("node-1", null, "a");
                assertThatThrownBy(() -> onSecondary.read("node-1")).hasMessageContaining("not the primary");
                set.admin(secondary, new Document("fsync", 1).append("lock", true));

                assertThatThrownBy(() -> store.compareAndSet("node-1", "a", "b"))
                        .isInstanceOf(StoreException.class);
                assertThatThrownBy(() -> store.read("node-1")).isInstanceOf(StoreException.class);
            }
        }
    }

    private void commitWithJournal(boolean wanted) {
        Document config = mongo.admin(0, new Document("replSetGetConfig", 1)).get("config", Document.class);
        config.append("writeConcernMajorityJournalDefault", wanted).append("version", config.getInteger("version") + 1);
        mongo.admin(0, new Document("replSetReconfig", config));
    }
}
