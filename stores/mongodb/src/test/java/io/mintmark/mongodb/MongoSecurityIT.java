package io.mintmark.mongodb;

import static io.mintmark.testkit.RegistryServer.storeAt;
import static io.mintmark.testkit.StoreContract.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.MongoDb;
import io.mintmark.testkit.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One server, with TLS, a client certificate, and a user who has only the role {@code readWrite}. */
class MongoSecurityIT {
    @TempDir
    static Path folder;

    private static MongoDb mongo;

    @BeforeAll
    static void start() throws IOException {
        makeCertificates();
        Files.writeString(folder.resolve("password"), "secret@1%\n");
        mongo = MongoDb.single(
                folder,
                "--auth",
                "--setParameter=scramSHA256IterationCount=5000",
                "--tlsMode=allowTLS",
                "--tlsCertificateKeyFile=" + folder.resolve("server.pem"),
                "--tlsCAFile=" + folder.resolve("client.crt"));
        mongo.admin(0, user("createUser", "root", "root").append("roles", List.of("root")));
        asRoot(user("createUser", "ids", "secret@1%").append("roles", List.of("readWrite")));
    }

    @AfterAll
    static void stop() {
        mongo.close();
    }

    private static Store open(String name) {
        return storeAt("mongodb://ids@127.0.0.1:" + mongo.port() + "/shop?collection=" + name + "&password-file="
                + folder.resolve("password") + "&" + tls());
    }

    @Test
    void aWrongLoginOrCertificateIsRefused() {
        String host = "127.0.0.1:" + mongo.port();

        assertRefused("mongodb://" + host + "/shop", "requires authentication");
        assertRefused("mongodb://ids:secret-2@" + host + "/shop", "refused the login");
        assertRefused("mongodb://ids:secret%401%25@" + host + "/other?authSource=shop", "not authorized");
        assertRefused("mongodb://ids:secret-2@" + host + "/shop?tls=true", "certificate is not trusted");
        assertRefused("mongodb://localhost:" + mongo.port() + "/shop?" + tls(), "matching localhost");
    }

    @Test
    void aStoreFollowsANewPasswordAndThenNewCertificates() throws Exception {
        String era;
        try (Store store = open("rotated")) {
            store.compareAndSet("header", null, "a");
            era = store.era("");
            asRoot(user("updateUser", "ids", "secret-3"));
            mongo.kill();
            mongo.restart();
            assertThatThrownBy(store::list).isInstanceOf(StoreException.class);

            Files.writeString(folder.resolve("password"), "secret-3");
            Await.until("it logs in", () -> answers(store));
            asRoot(user("updateUser", "ids", "secret@1%"));
            Files.writeString(folder.resolve("password"), "secret@1%");
        }
        try (Store store = open("rotated")) {
            assertThat(store.era(era)).isNotEqualTo(era);
            mongo.kill();
            makeCertificates();
            mongo.restart();

            Await.until("it uses the new certificates", () -> answers(store));
        }
    }

    private static boolean answers(Store store) {
        try {
            return "a".equals(store.read("header"));
        } catch (StoreException e) {
            return false;
        }
    }

    private static String tls() {
        return "tlsCAFile=" + folder.resolve("server.crt") + "&tlsCertificateKeyFile=" + folder.resolve("client.pem");
    }

    private static void makeCertificates() {
        for (String name : List.of("server", "client")) {
            SelfSigned.make(folder, name);
            Child.run(folder, "sh", "-c", "cat %1$s.crt %1$s.key > %1$s.pem".formatted(name));
        }
    }

    private static Document user(String command, String name, String password) {
        return new Document(command, name).append("pwd", password).append("writeConcern", new Document("j", true));
    }

    private static void asRoot(Document command) {
        try (MongoClient client = MongoClients.create("mongodb://root:root@127.0.0.1:" + mongo.port())) {
            client.getDatabase("shop").runCommand(command);
        }
    }
}
