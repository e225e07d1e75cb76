package io.mintmark.mongodb;

import com.mongodb.MongoNamespace;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.RenameCollectionOptions;
import io.mintmark.testkit.LossContract;
import io.mintmark.testkit.MongoDb;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MongoLossIT extends LossContract {
    @TempDir
    Path folder;

    @Test
    void aStepDown() throws Exception {
        try (MongoDb mongo = MongoDb.replicaSet(folder, 3)) {
            survives(mongo.url("ids"), Check.NOTHING_LOST, () -> mongo::stepDown);
        }
    }

    @Test
    void aDataFolderThatIsPutBack() throws Exception {
        try (MongoDb mongo = MongoDb.single(folder)) {
            survives(mongo.url("ids"), Check.UNTIL_RENEWED, mongo::copyFolders);
        }
    }

    @Test
    void aCollectionThatIsReplacedByAnOldCopy() throws Exception {
        try (MongoDb mongo = MongoDb.single(folder);
                MongoClient client = MongoClients.create(mongo.url("ids"))) {
            MongoDatabase database = client.getDatabase("ids");
            MongoNamespace registry = new MongoNamespace("ids", MongoStore.DEFAULT_COLLECTION);
            survives(mongo.url("ids"), Check.UNTIL_RENEWED, () -> {
                database.getCollection(registry.getCollectionName())
                        .aggregate(List.of(Aggregates.out("copy")))
                        .toCollection();
                return () -> database.getCollection("copy")
                        .renameCollection(registry, new RenameCollectionOptions().dropTarget(true));
            });
        }
    }
}
