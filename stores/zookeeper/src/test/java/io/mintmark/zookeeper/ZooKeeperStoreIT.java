package io.mintmark.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.LibraryBox;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.ServerStoreContract;
import io.mintmark.testkit.ZooKeeperCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZooKeeperStoreIT extends ServerStoreContract {
    @AutoClose
    private ZooKeeperCluster cluster;

    @BeforeAll
    void startCluster(@TempDir Path folder) throws Exception {
        cluster = new ZooKeeperCluster(folder);
    }

    @Override
    protected RegistryServer server() {
        return cluster;
    }

    @Test
    void aNestedPrefixIsAnotherRegistryEvenIfItIsNamedLikeAKey() throws StoreException {
        try (Store outer = open("outer");
                Store inner = open("outer/node-2")) {
            outer.compareAndSet("node-1", null, "outer");
            inner.compareAndSet("node-1", null, "inner");

            assertThat(outer.list()).isEqualTo(Map.of("node-1", "outer"));
        }
    }

    @Test
    void aReadSeesWhatWasJustConfirmedThroughAnotherServer() throws StoreException {
        try (Store writer = RegistryServer.storeAt(cluster.url("fresh").replaceFirst("//[^,]*,", "//"));
                Store reader = RegistryServer.storeAt(cluster.url(cluster.port(), "fresh"))) {
            for (int i = 0; i < 200; i++) {
                writer.compareAndSet("node-" + i, null, "a");
                assertThat(reader.read("node-" + i)).isEqualTo("a");
            }
        }
    }

    @Test
    void aRecordThatWasCreatedAgainAtTheSameVersionDoesNotMatchAnOldWrite() throws Exception {
        try (Store store = open("wiped");
                CuratorFramework operator = operator()) {
            store.compareAndSet("node-1", null, "old");
            operator.delete().deletingChildrenIfNeeded().forPath("/wiped");
            store.compareAndSet("node-1", null, "new");

            assertThat(store.compareAndSet("node-1", "old", "late")).isFalse();
            assertThat(store.read("node-1")).isEqualTo("new");
        }
    }

    @Test
    void aRecordEditedByHandIsComparedByItsNewValue() throws Exception {
        try (Store store = open("edited");
                CuratorFramework operator = operator()) {
            store.compareAndSet("node-1", null, "a");
            operator.setData().forPath("/edited/@node-1", "b".getBytes(UTF_8));

            assertThat(store.compareAndSet("node-1", "b", "c")).isTrue();
            assertThat(store.compareAndSet("node-1", "a", "late")).isFalse();
            assertThat(store.compareAndSet("node-1", "c", "d")).isTrue();
        }
    }

    @Test
    void aLoginKeepsTheRegistryToItsUserAndLeavesItsParentOpen(@TempDir Path folder) throws IOException {
        Path password = Files.writeString(folder.resolve("password"), "s3/cret\n");
        String url = cluster.url("apps/private");
        boxAt(url.replace("//", "//ids:s3%2Fcret@")).open().close();

        boxAt(url.replace("//", "//ids@") + "?password-file=" + password).open().close();
        boxAt(cluster.url("apps/public")).open().close();
        for (String login : List.of("", "ids:wr0ng@")) {
            assertThatThrownBy(boxAt(url.replace("//", "//" + login))::open)
                    .hasMessageContaining("log in as the user who created the registry")
                    .hasMessageNotContainingAny("wr0ng", "gave up");
        }
    }

    @Test
    void aNewPasswordFileIsUsedOnceTheOldPasswordIsRefused(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("password"), "first-secret");
        String url = cluster.url("rotating").replace("//", "//ids@") + "?password-file=" + file;
        try (Store store = RegistryServer.storeAt(url)) {
            store.compareAndSet("node-1", null, "a");
            Files.writeString(file, "second-secret");
            assertThat(store.read("node-1")).isEqualTo("a");
            changePassword("first-secret", "second-secret");
            assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();

            Files.delete(file);
            changePassword("second-secret", "third-secret");
            assertThatThrownBy(store::list).hasMessageContaining("cannot read " + file);
            Files.writeString(file, "third-sec");
            assertThatThrownBy(store::list).hasMessageContaining("NoAuth");
            Files.writeString(file, "third-secret");
            assertThat(store.read("node-1")).isEqualTo("b");
        }
    }

    @Test
    void aNameMayHaveAnUnderscoreAndSeveralAddresses(@TempDir Path folder) throws IOException {
        LibraryBox.mintsAtSecondAddress(
                folder, "my_zk", cluster.port(), "zookeeper://my_zk:" + cluster.port() + "/named");
    }

    private void changePassword(String old, String password) throws Exception {
        Id user = new Id("digest", DigestAuthenticationProvider.generateDigest("ids:" + password));
        try (CuratorFramework operator = operator()) {
            operator.getZookeeperClient().getZooKeeper().addAuthInfo("digest", ("ids:" + old).getBytes(UTF_8));
            for (String path : List.of("/rotating", "/rotating/@node-1")) {
                operator.setACL()
                        .withACL(new ArrayList<>(List.of(new ACL(ZooDefs.Perms.ALL, user))))
                        .forPath(path);
            }
        }
    }

    private CuratorFramework operator() {
        CuratorFramework client = CuratorFrameworkFactory.builder()
                .connectString("127.0.0.1:" + cluster.port())
                .ensembleTracker(false)
                .retryPolicy(new RetryOneTime(100))
                .build();
        client.start();
        return client;
    }
}
