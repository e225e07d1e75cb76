package io.mintmark.etcd;

import static io.mintmark.etcd.EtcdStoreTest.at;
import static io.mintmark.testkit.EtcdCluster.base64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.SelfSigned;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdSecurityTest {
    @TempDir
    Path folder;

    @Test
    void mutualTlsWorksAndAStrangersCertificateDoesNot() throws StoreException {
        SelfSigned own = SelfSigned.make(folder, "own");
        SelfSigned stranger = SelfSigned.make(folder, "stranger");
        try (EtcdCluster etcd = new EtcdCluster(
                folder,
                1,
                "--cert-file",
                own.cert().toString(),
                "--key-file",
                own.key().toString(),
                "--client-cert-auth",
                "--trusted-ca-file",
                own.cert().toString())) {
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

    private static Mintmark.Builder box(String url) {
        return Mintmark.builder().registry(url).datacenter(0).assumeNew(true);
    }
}
