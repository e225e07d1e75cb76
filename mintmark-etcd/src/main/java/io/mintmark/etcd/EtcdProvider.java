package io.mintmark.etcd;

import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;

/** Makes {@code etcd://} URLs work. It is enough to have this module on the class path. */
public final class EtcdProvider implements StoreProvider {
    @Override
    public String scheme() {
        return "etcd";
    }

    @Override
    public Store open(RegistryUrl url) {
        EtcdUrl parsed = EtcdUrl.parse(url);
        return new EtcdStore(new Cluster(parsed), parsed.keyPrefix());
    }
}
