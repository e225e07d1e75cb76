package io.mintmark.zookeeper;

import io.mintmark.testkit.LossContract;
import io.mintmark.testkit.ZooKeeperCluster;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZooKeeperLossIT extends LossContract {
    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void theDataFoldersArePutBack(int servers, @TempDir Path folder) throws Exception {
        try (ZooKeeperCluster cluster = new ZooKeeperCluster(folder, servers)) {
            survives(cluster.url("ids"), Check.UNTIL_RENEWED, cluster::copyFolders);
        }
    }
}
