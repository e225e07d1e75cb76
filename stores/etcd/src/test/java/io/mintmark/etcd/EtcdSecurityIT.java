package io.mintmark.etcd;

import static io.mintmark.etcd.EtcdStoreIT.at;
import static io.mintmark.testkit.EtcdCluster.base64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.LibraryBox;
import io.mintmark.testkit.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdSecurityIT {
    @TempDir
    Path folder;

    @Test
    void mutualTlsWorksAndAStrangersCertificateDoesNot() throws StoreException {
        SelfSigned own = SelfSigned.make(folder, "own");
        SelfSigned stranger = SelfSigned.make(folder, "stranger");
        try (EtcdCluster etcd = mutualTls(own, own.cert())) {
            String url = etcd.url("tls");
            String identity = "&cert=" + own.cert() + "&key=" + own.key();
            assertThat(at(url + "?ca=" + own.cert() + identity).compareAndSet("node-1", null, "a"))
                    .isTrue();
            assertThatThrownBy(
                            () -> at(url + "?ca=" + stranger.cert() + identity).list())
                    .hasMessageContaining("not trusted");
            assertThatThrownBy(() -> at(url + "?ca=" + own.cert()).list()).hasMessageContaining("TLS options");
            assertThatThrownBy(() -> at(url).list()).hasMessageContaining("TLS");
            assertThatThrownBy(() -> at(url.replace("127.0.0.1", "localhost") + "?ca=" + own.cert() + identity)
                            .list())
                    .hasMessageContaining("not trusted");
        }
    }

    @Test
    void aPasswordRenewsItsTokenAndNeverShows() throws Exception {
        try (EtcdCluster etcd = new EtcdCluster(folder, 1, "--bcrypt-cost=4", "--auth-token-ttl=1")) {
            etcd.post("/v3/auth/user/add", "{\"name\":\"root\",\"password\":\"root\"}");
            etcd.post("/v3/auth/user/grant", "{\"user\":\"root\",\"role\":\"root\"}");
            etcd.post("/v3/auth/user/add", "{\"name\":\"box\",\"password\":\"s@cret+/\"}");
            etcd.post("/v3/auth/role/add", "{\"name\":\"ids\"}");
            etcd.post(
                    "/v3/auth/role/grant",
                    "{\"name\":\"ids\",\"perm\":{\"permType\":\"READWRITE\",\"key\":\"%s\",\"range_end\":\"%s\"}}"
                            .formatted(base64("/ids/"), base64("/ids0")));
            etcd.post("/v3/auth/user/grant", "{\"user\":\"box\",\"role\":\"ids\"}");
            etcd.post("/v3/auth/enable", "{}");

            Store store = at(etcd.url("ids").replace("//", "//box:s%40cret+%2F@"));
            assertThat(store.compareAndSet("note", null, "a")).isTrue();
            Await.sleep(Duration.ofSeconds(3)); // The token expires.
            assertThat(store.read("note")).isEqualTo("a");

            Path saved = Files.writeString(folder.resolve("password"), "\uFEFFs@cret+/\r\n");
            try (Mintmark box = box(etcd.url("ids").replace("//", "//box@") + "?password-file=" + saved)
                    .open()) {
                assertThat(box.nextId()).isPositive();
            }
            Map.of(
                            etcd.url("ids").replace("//", "//box:cret@"), "authentication failed",
                            etcd.url("other").replace("//", "//box:s%40cret+%2F@"), "permission denied",
                            etcd.url("ids"), "user and password")
                    .forEach((url, cause) -> assertThatThrownBy(box(url)::open)
                            .isInstanceOf(RegistryException.class)
                            .hasMessageContaining(cause)
                            .hasMessageNotContaining("cret"));
        }
    }

    @Test
    void newCertificatesAreUsedAndBadFilesDoNoHarm() throws Exception {
        SelfSigned server = SelfSigned.make(folder, "server");
        SelfSigned client = SelfSigned.make(folder, "client").asSec1();
        Path ca = Files.copy(server.cert(), folder.resolve("ca"));
        try (EtcdCluster etcd = mutualTls(server, joined(server, client))) {
            Store store = at(etcd.url("tls") + "?ca=" + ca + "&cert=" + client.cert() + "&key=" + client.key());
            store.compareAndSet("node-1", null, "a");

            Files.delete(client.key());
            assertThat(store.read("node-1")).isEqualTo("a");
            Files.writeString(client.key(), "-----BEGIN PRIVATE KEY-----\nMIG");
            assertThat(store.read("node-1")).isEqualTo("a");

            etcd.members().get(0).close();
            joined(SelfSigned.make(folder, "server"), SelfSigned.make(folder, "client"));
            String key = Files.readString(client.key());
            Files.writeString(ca, Files.readString(server.cert()));
            Files.copy(server.key(), client.key(), StandardCopyOption.REPLACE_EXISTING);
            etcd.restart(0);
            etcd.members().get(0).awaitOutput("serving ");
            assertThatThrownBy(store::list).hasMessageContainingAll("not trusted", "the key of another certificate");
            Files.writeString(client.key(), key);
            assertThat(store.read("node-1")).isEqualTo("a");
        }
    }

    @Test
    void aNewPasswordFileIsUsedAndABadOneDoesNoLastingHarm() throws Exception {
        try (EtcdCluster etcd = new EtcdCluster(folder, 1, "--bcrypt-cost=4")) {
            etcd.post("/v3/auth/user/add", "{\"name\":\"root\",\"password\":\"first-secret\"}");
            etcd.post("/v3/auth/user/grant", "{\"user\":\"root\",\"role\":\"root\"}");
            etcd.post("/v3/auth/enable", "{}");
            Path file = Files.writeString(folder.resolve("password"), "first-secret");
            Store store = at(etcd.url("ids").replace("//", "//root@") + "?password-file=" + file);
            store.compareAndSet("node-1", null, "a");

            Files.writeString(file, "second-secret");
            changePassword(etcd, "first-secret", "second-secret");
            assertThat(store.read("node-1")).isEqualTo("a");

            Files.delete(file);
            changePassword(etcd, "second-secret", "third-secret");
            assertThatThrownBy(store::list).hasMessageContaining("cannot read " + file);
            Files.writeString(file, "third-sec");
            assertThatThrownBy(store::list).hasMessageContaining("authentication failed");
            Files.writeString(file, "third-secret");
            assertThat(store.read("node-1")).isEqualTo("a");
        }
    }

    @Test
    void aServerCertificateThatCannotLogInToItsOwnGatewayIsNamed() throws IOException {
        SelfSigned server = SelfSigned.make(folder, "server", "-addext", "extendedKeyUsage=serverAuth");
        SelfSigned client = SelfSigned.make(folder, "client");
        try (EtcdCluster etcd = mutualTls(server, joined(server, client))) {
            Store store =
                    at(etcd.url("tls") + "?ca=" + server.cert() + "&cert=" + client.cert() + "&key=" + client.key());
            assertThatThrownBy(store::list).hasMessageContaining("clientAuth");
        }
    }

    /** The etcd of these tests is older than the flag, so this port answers as a gRPC server does: with its settings. */
    @Test
    void aPortThatServesOnlyGrpcIsNamed() throws IOException {
        try (ServerSocket grpc = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(new FutureTask<>(() -> {
                        try (Socket caller = grpc.accept()) {
                            caller.getOutputStream().write(new byte[] {0, 0, 0, 4, 0, 0, 0, 0, 0});
                            return caller.getInputStream().read();
                        }
                    }))
                    .start();
            assertThatThrownBy(at("etcd://127.0.0.1:" + grpc.getLocalPort())::list)
                    .hasMessageContaining("--listen-client-http-urls");
        }
    }

    @Test
    void eachAddressOfANameIsTriedOverTls() throws IOException {
        SelfSigned own = SelfSigned.make(folder, "own");
        try (EtcdCluster etcd = mutualTls(own, own.cert())) {
            String url = etcd.url("tls") + "?ca=" + own.cert() + "&cert=" + own.cert() + "&key=" + own.key();
            LibraryBox.mintsAtSecondAddress(
                    folder, SelfSigned.HOST, etcd.port(), url.replace("127.0.0.1", SelfSigned.HOST));
        }
    }

    private EtcdCluster mutualTls(SelfSigned server, Path trusted) {
        return new EtcdCluster(
                folder,
                1,
                "--cert-file",
                server.cert().toString(),
                "--key-file=" + server.key(),
                "--client-cert-auth",
                "--trusted-ca-file=" + trusted);
    }

    private Path joined(SelfSigned first, SelfSigned second) throws IOException {
        return Files.writeString(
                folder.resolve("trusted"), Files.readString(first.cert()) + Files.readString(second.cert()));
    }

    private void changePassword(EtcdCluster etcd, String old, String password) {
        String command = "etcdctl --endpoints=127.0.0.1:%d --user=root:%s user passwd root --interactive=false";
        Child.run(folder, "sh", "-c", "echo " + password + " | " + command.formatted(etcd.port(), old));
    }

    private static Mintmark.Builder box(String url) {
        return Mintmark.builder().registry(url).datacenter(0).assumeNew(true);
    }
}
