package io.mintmark.etcd;

import io.mintmark.store.ClusterUrl;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;

/** Makes {@code etcd://} URLs work. It is enough to have this module on the class path. */
public final class EtcdProvider implements StoreProvider {
    private static final int DEFAULT_PORT = 2379;

    @Override
    public String scheme() {
        return "etcd";
    }

    @Override
    public Store open(RegistryUrl url) {
        ClusterUrl parsed = ClusterUrl.parse(url, DEFAULT_PORT, "tls", "ca", "cert", "key");
        return new EtcdStore(new Cluster(parsed), parsed.prefix() + "/");
    }
}
