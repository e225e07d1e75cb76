package io.mintmark.zookeeper;

import io.mintmark.store.ClusterUrl;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;
import org.apache.zookeeper.common.PathUtils;

/** Makes {@code zookeeper://} URLs work. It is enough to have this module on the class path. */
public final class ZooKeeperProvider implements StoreProvider {
    private static final int DEFAULT_PORT = 2181;

    @Override
    public String scheme() {
        return "zookeeper";
    }

    @Override
    public Store open(RegistryUrl url) {
        ClusterUrl parsed = ClusterUrl.parse(url, DEFAULT_PORT);
        PathUtils.validatePath(parsed.prefix());
        return new ZooKeeperStore(new Ensemble(parsed), parsed.prefix());
    }
}
