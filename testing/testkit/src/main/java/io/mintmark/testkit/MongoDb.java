package io.mintmark.testkit;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.Document;

/** A real MongoDB on loopback. A module that uses it needs {@code mongodb-driver-sync}. */
public final class MongoDb implements RegistryServer {
    private static final List<String> SMALL = List.of(
            "--bind_ip=127.0.0.1",
            "--nounixsocket",
            "--wiredTigerCacheSizeGB=0.25",
            "--setParameter=diagnosticDataCollectionEnabled=false");

    private final String program = Programs.find("mongod", "micromamba install -c conda-forge mongodb");
    private final Path folder;
    private final List<String> flags;
    private final List<Integer> ports;
    private final Child[] members;
    private int killed;

    private MongoDb(Path folder, int size, String... flags) {
        this.folder = folder;
        this.flags = List.of(flags);
        this.ports = Stream.generate(Ports::free).limit(size).toList();
        this.members = IntStream.range(0, size).mapToObj(this::launch).toArray(Child[]::new);
        Stream.of(members).forEach(MongoDb::awaitStart);
    }

    /** Starts one server, which is in no replica set and so has no transactions. */
    public static MongoDb single(Path folder, String... flags) {
        return new MongoDb(folder, 1, flags);
    }

    /** Starts the members, and waits until all are in step with a primary. */
    public static MongoDb replicaSet(Path folder, int size) {
        MongoDb set = new MongoDb(folder, size, "--replSet=rs");
        List<Document> members = IntStream.range(0, size)
                .mapToObj(member -> new Document("_id", member).append("host", "127.0.0.1:" + set.ports.get(member)))
                .toList();
        Document config = new Document("_id", "rs")
                .append("members", members)
                .append("settings", Map.of("electionTimeoutMillis", 4000, "heartbeatIntervalMillis", 500));
        set.admin(0, new Document("replSetInitiate", config));
        // This write returns when every member has finished its first copy.
        set.admin(
                set.primary(),
                new Document("appendOplogNote", 1)
                        .append("data", Map.of("note", "ready"))
                        .append("writeConcern", Map.of("w", size, "j", true, "wtimeout", 90_000)));
        return set;
    }

    /** The port of the member that takes writes. */
    @Override
    public int port() {
        return ports.get(ports.size() == 1 ? 0 : primary());
    }

    /** The URL of a database on one member. */
    @Override
    public String url(int port, String database) {
        return "mongodb://127.0.0.1:" + port + "/" + database + "?directConnection=true";
    }

    /** The URL of a database, with all members. */
    @Override
    public String url(String database) {
        return ports.stream()
                .map(port -> "127.0.0.1:" + port)
                .collect(Collectors.joining(",", "mongodb://", "/" + database));
    }

    public List<Integer> ports() {
        return ports;
    }

    /** The index of the member that takes writes. */
    public int primary() {
        int[] member = {-1};
        Await.until("MongoDB has a primary", () -> {
            member[0] = (member[0] + 1) % members.length;
            return isPrimary(member[0]);
        });
        return member[0];
    }

    /** Has the primary step down, and waits for the next one. */
    public void stepDown() {
        admin(primary(), new Document("replSetStepDown", 30).append("secondaryCatchUpPeriodSecs", 20));
        primary();
    }

    /** Runs a command in one member's database {@code admin}. */
    public Document admin(int member, Document command) {
        try (MongoClient client = MongoClients.create(url(ports.get(member), "admin"))) {
            return client.getDatabase("admin").runCommand(command);
        }
    }

    /** Copies each member's folder. The result kills all members, puts the copies back, and starts them again. */
    public Runnable copyFolders() {
        List<Runnable> copies = IntStream.range(0, members.length)
                .mapToObj(member -> members[member].snapshot(data(member)))
                .toList();
        return () -> {
            close();
            copies.forEach(Runnable::run);
            IntStream.range(0, members.length).forEach(member -> members[member] = launch(member));
            primary();
        };
    }

    @Override
    public void kill() {
        killed = primary();
        members[killed].close();
    }

    @Override
    public void restart() {
        members[killed] = launch(killed);
        awaitStart(members[killed]);
    }

    @Override
    public void close() {
        Stream.of(members).forEach(Child::close);
    }

    private boolean isPrimary(int member) {
        try {
            return members[member].isAlive()
                    && admin(member, new Document("hello", 1)).getBoolean("isWritablePrimary");
        } catch (MongoException e) {
            return false;
        }
    }

    private Child launch(int member) {
        Child.run(folder, "mkdir", "-p", data(member).toString());
        List<String> command =
                new ArrayList<>(List.of(program, "--port=" + ports.get(member), "--dbpath=" + data(member)));
        command.addAll(SMALL);
        command.addAll(flags);
        return Child.start(folder, command, Map.of());
    }

    private Path data(int member) {
        return folder.resolve("mongodb-" + ports.get(member));
    }

    private static void awaitStart(Child member) {
        member.awaitOutput("Waiting for connections");
    }
}
