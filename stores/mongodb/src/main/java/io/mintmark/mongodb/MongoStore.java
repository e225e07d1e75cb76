package io.mintmark.mongodb;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.MongoWriteException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Updates;
import io.mintmark.store.Deadline;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a registry in a MongoDB collection, with one document for each record. Whatever the client's own settings say,
 * a write waits for the journals of a majority, and a read reflects every such write.
 */
public final class MongoStore implements Store {
    static final String DEFAULT_COLLECTION = "mintmark_registry";

    // The driver's time-out comes first, since its message says what it waited for.
    private static final Duration DRIVER_TIMEOUT = Duration.ofSeconds(4);
    private static final Duration TIMEOUT = Duration.ofSeconds(6);
    private static final int NAMESPACE_EXISTS = 48;
    private static final String ID = "_id";
    private static final String VALUE = "value";

    private interface Work<T> {
        T run(MongoDatabase database) throws StoreException;
    }

    private final ClientSource source;
    private final String databaseName;
    private final String collection;

    MongoStore(ClientSource source, String databaseName, String collection) {
        this.databaseName = databaseName;
        this.source = source;
        this.collection = collection;
    }

    /** A store in the collection {@code mintmark_registry}. Closing it leaves the client open. */
    public static Store of(MongoClient client, String database) {
        requireNonNull(client, "client");
        MongoNamespace.checkDatabaseNameValidity(database);
        return new MongoStore(() -> client, database, DEFAULT_COLLECTION);
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        BsonDocument found = call(database -> {
            // A primary that has been replaced may not know it yet. A single server refuses this level, and needs none.
            ReadConcern level = isReplicaSet(hello(database)) ? ReadConcern.LINEARIZABLE : ReadConcern.LOCAL;
            return records(database).withReadConcern(level).find(eq(ID, key)).first();
        });
        return found == null ? null : text(found, VALUE);
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        return call(database -> expected == null
                ? insert(database, key, value)
                : records(database)
                                .updateOne(and(eq(ID, key), eq(VALUE, expected)), Updates.set(VALUE, value))
                                .getMatchedCount()
                        == 1);
    }

    @Override
    public Map<String, String> list() throws StoreException {
        return call(database -> {
            Map<String, String> all = new HashMap<>();
            records(database).find().forEach(found -> all.put(text(found, ID), text(found, VALUE)));
            return all;
        });
    }

    @Override
    public long clockMillis() throws StoreException {
        return call(database -> hello(database).getDateTime("localTime").getValue());
    }

    /** The server's process, its election, and the collection's UUID, which is new when a dump is restored. */
    @Override
    public String era(String last) throws StoreException {
        return call(database -> {
            BsonDocument hello = hello(database);
            String process = hello.getDocument("topologyVersion")
                    .getObjectId("processId")
                    .getValue()
                    .toHexString();
            String election = isReplicaSet(hello)
                    ? hello.getObjectId("electionId").getValue().toHexString()
                    : "";
            return process + "/" + election + "/" + collectionUuid(database);
        });
    }

    @Override
    public @Nullable String durabilityFault() throws StoreException {
        return call(database -> isReplicaSet(hello(database)) && commitsWithoutJournal())
                ? "a majority of the replica set confirms writes that are not on disk; set"
                        + " writeConcernMajorityJournalDefault to true"
                : null;
    }

    @Override
    public void close() {
        source.close();
    }

    private <T> T call(Work<T> work) throws StoreException {
        try {
            return Deadline.within(TIMEOUT, () -> {
                try {
                    return work.run(database(databaseName));
                } catch (MongoException | IllegalArgumentException e) {
                    throw Failures.of(e);
                }
            });
        } catch (StoreException e) {
            source.failed();
            throw e;
        }
    }

    private MongoDatabase database(String name) throws StoreException {
        return source.get()
                .getDatabase(name)
                .withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withReadPreference(ReadPreference.primary())
                .withReadConcern(ReadConcern.LOCAL)
                .withWriteConcern(WriteConcern.MAJORITY.withJournal(true))
                .withTimeout(DRIVER_TIMEOUT.toMillis(), MILLISECONDS);
    }

    private MongoCollection<BsonDocument> records(MongoDatabase database) {
        return database.getCollection(collection, BsonDocument.class);
    }

    /** The driver may send a write again, but the server then repeats its first answer. */
    private boolean insert(MongoDatabase database, String key, String value) {
        try {
            records(database).insertOne(new BsonDocument(ID, new BsonString(key)).append(VALUE, new BsonString(value)));
            return true;
        } catch (MongoWriteException e) {
            if (e.getError().getCategory() == ErrorCategory.DUPLICATE_KEY) {
                return false;
            }
            throw e;
        }
    }

    /** Creates a missing collection, so that the first write does not change the era. */
    private String collectionUuid(MongoDatabase database) throws StoreException {
        BsonDocument found = describeCollection(database);
        if (found == null) {
            try {
                database.createCollection(collection);
            } catch (MongoCommandException e) {
                if (e.getCode() != NAMESPACE_EXISTS) {
                    throw e;
                }
            }
            found = describeCollection(database);
        }
        if (found == null) {
            throw StoreException.temporary("MongoDB: the collection " + collection + " was dropped just now");
        }
        return HexFormat.of()
                .formatHex(found.getDocument("info").getBinary("uuid").getData());
    }

    private @Nullable BsonDocument describeCollection(MongoDatabase database) {
        return database.listCollections(BsonDocument.class)
                .filter(eq("name", collection))
                .first();
    }

    /** False if the user may not ask. */
    private boolean commitsWithoutJournal() throws StoreException {
        try {
            return command(database("admin"), "replSetGetConfig")
                    .getDocument("config")
                    .get("writeConcernMajorityJournalDefault", BsonBoolean.TRUE)
                    .equals(BsonBoolean.FALSE);
        } catch (MongoCommandException e) {
            if (e.getCode() == Failures.UNAUTHORIZED) {
                return false;
            }
            throw e;
        }
    }

    private static BsonDocument hello(MongoDatabase database) throws StoreException {
        BsonDocument hello = command(database, "hello");
        if (new BsonString("isdbgrid").equals(hello.get("msg"))) {
            throw StoreException.permanent(
                    "MongoDB: a sharded cluster does not show its failovers; name a replica set or one server");
        }
        if (!hello.getBoolean("isWritablePrimary").getValue()) {
            throw StoreException.temporary("MongoDB: this member is not the primary; name all members in the URL");
        }
        return hello;
    }

    private static boolean isReplicaSet(BsonDocument hello) {
        return hello.containsKey("setName");
    }

    private static BsonDocument command(MongoDatabase database, String name) {
        return database.runCommand(new BsonDocument(name, new BsonInt32(1)), BsonDocument.class);
    }

    /** A field that was changed by hand to another type reads as a corrupt record. */
    private static String text(BsonDocument document, String field) {
        return document.get(field) instanceof BsonString string ? string.getValue() : document.toJson();
    }
}
