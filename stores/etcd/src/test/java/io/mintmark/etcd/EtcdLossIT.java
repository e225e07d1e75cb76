package io.mintmark.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.LossContract;
import io.mintmark.testkit.RegistryServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdLossIT extends LossContract {
    @TempDir
    Path folder;

    @Test
    void aSnapshotIsRestored() throws Exception {
        // An election on a busy machine would be one more era.
        try (EtcdCluster etcd = new EtcdCluster(folder, 3, "--election-timeout=3000")) {
            survives(etcd.url("ids"), Check.UNTIL_SETTLED, etcd::snapshot);
        }
    }

    @Test
    void theDataFolderIsPutBack() throws Exception {
        try (EtcdCluster etcd = new EtcdCluster(folder, 1)) {
            survives(etcd.url("ids"), Check.UNTIL_RENEWED, etcd::copyFolders);
        }
    }

    @Test
    void boxesLogInAgainAfterASnapshotIsRestored() throws Exception {
        try (EtcdCluster etcd = new EtcdCluster(folder, 1, "--bcrypt-cost=4")) {
            etcd.post("/v3/auth/user/add", "{\"name\":\"root\",\"password\":\"root\"}");
            etcd.post("/v3/auth/user/grant", "{\"user\":\"root\",\"role\":\"root\"}");
            etcd.post("/v3/auth/enable", "{}");
            // Newcomers would soon take the new log past the old tokens, which hides the fault.
            try (Store store = RegistryServer.storeAt(etcd.url("ids").replace("//", "//root:root@"));
                    Store busy = RegistryServer.storeAt(etcd.url("ids").replace("//", "//root:root@"))) {
                for (int i = 0; i < 50; i++) {
                    busy.compareAndSet("node-" + i, null, "a");
                }
                Runnable restore = etcd.snapshot("--user=root:root");
                store.compareAndSet("node-1", "a", "b");
                restore.run();

                assertThat(catchThrowable(() -> store.read("node-1"))).hasMessageContaining("no answer");
                assertThat(store.read("node-1")).isEqualTo("a");
            }
        }
    }

    @Test
    void aRestoreChangesTheEraEvenIfTheTermIsTheSameAgain() throws StoreException {
        try (EtcdCluster etcd = new EtcdCluster(folder, 1);
                Store store = RegistryServer.storeAt(etcd.url("ids"))) {
            String era = store.era("");
            for (int i = 0; i < 5; i++) {
                store.compareAndSet("node-" + i, null, "a");
            }
            etcd.snapshot().run();
            assertThat(store.era(era))
                    .startsWith(era.substring(0, era.lastIndexOf('/')))
                    .isNotEqualTo(era);
        }
    }
}
