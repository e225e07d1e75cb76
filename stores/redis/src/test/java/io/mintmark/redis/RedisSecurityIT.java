package io.mintmark.redis;

import static io.mintmark.testkit.RegistryServer.storeAt;
import static io.mintmark.testkit.StoreContract.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Redis;
import io.mintmark.testkit.SelfSigned;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisSecurityIT {
    @TempDir
    Path folder;

    @Test
    void aUserWithTheManualsRightsLogsInWithTheLatestPassword() throws Exception {
        Path file = Files.writeString(folder.resolve("password"), "secret-1\n");
        try (Redis redis = new Redis(
                        folder,
                        "user ids on >secret-1 ~mintmark:registry +eval +hget +hset +hgetall +info +time +select");
                Store store = storeAt("redis://ids@127.0.0.1:" + redis.port() + "/1?password-file=" + file)) {
            assertThat(store.compareAndSet("header", null, store.era("") + store.clockMillis()))
                    .isTrue();
            redis.cli("ACL", "SETUSER", "ids", "resetpass", ">secret-2");
            redis.cli("CLIENT", "KILL", "USER", "ids");
            assertThatThrownBy(store::list).isInstanceOf(StoreException.class);
            assertThatThrownBy(store::list).hasMessageContaining("WRONGPASS");

            Files.writeString(file, "secret-2\n");

            assertThat(store.list()).containsOnlyKeys("header");
            assertRefused("redis://ids:secret-2@127.0.0.1:" + redis.port() + "?name=other", "NOPERM");
        }
    }

    @Test
    void aPasswordNeedsNoUserAndIsInNoFailure() throws Exception {
        Path file = Files.writeString(folder.resolve("password"), "secret@1");
        try (Redis redis = new Redis(folder, "requirepass secret@1");
                Redis withoutAuth = new Redis(folder, "rename-command AUTH ''");
                Store inUrl = storeAt("redis://:secret%401@127.0.0.1:" + redis.port());
                Store inFile = storeAt("redis://127.0.0.1:" + redis.port() + "?password-file=" + file)) {
            inUrl.compareAndSet("header", null, "a");

            assertThat(inFile.read("header")).isEqualTo("a");
            assertRefused(redis.url("ids"), "NOAUTH");
            assertRefused(redis.url("ids") + "&password=secret-2", "WRONGPASS");
            assertRefused(withoutAuth.url("ids") + "&password=secret-2", "unknown command");
        }
    }

    @Test
    void tlsChecksTheServerAndFollowsNewCertificates() throws Exception {
        SelfSigned server = SelfSigned.make(folder, "server");
        SelfSigned client = SelfSigned.make(folder, "client");
        Path ca = Files.copy(server.cert(), folder.resolve("ca"));
        int port = Ports.free();
        String files = "?ca=" + ca + "&cert=" + client.cert() + "&key=" + client.key();
        try (Redis redis = new Redis(
                        folder,
                        Redis.DURABLE,
                        "tls-port " + port,
                        "tls-cert-file " + server.cert(),
                        "tls-key-file " + server.key(),
                        "tls-ca-cert-file " + client.cert());
                Store store = storeAt("rediss://127.0.0.1:" + port + files)) {
            store.compareAndSet("header", null, "a");
            assertRefused("rediss://127.0.0.1:" + port, "its certificate is not trusted");
            assertRefused("rediss://localhost:" + port + files, "matching localhost");

            redis.kill();
            SelfSigned.make(folder, "client");
            Child.copy(SelfSigned.make(folder, "server").cert(), ca);
            redis.restart();

            assertThatThrownBy(store::list).isInstanceOf(StoreException.class);
            assertThat(store.read("header")).isEqualTo("a");
        }
    }
}
