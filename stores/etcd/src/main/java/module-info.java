/** Keeps registries in etcd. */
module io.mintmark.etcd {
    requires static org.jspecify;
    requires com.google.gson;
    requires io.mintmark;
    requires io.mintmark.pem;
    requires java.net.http;

    provides io.mintmark.store.StoreProvider with
            io.mintmark.etcd.EtcdProvider;
}
