/** Unique, time-ordered 64-bit IDs, minted in process under leases from a registry. */
@SuppressWarnings("module") // The stores are built after this module.
module io.mintmark {
    requires static org.jspecify;

    exports io.mintmark;
    exports io.mintmark.store;
    exports io.mintmark.internal.net to
            io.mintmark.etcd,
            io.mintmark.jdbc,
            io.mintmark.kubernetes,
            io.mintmark.mongodb,
            io.mintmark.redis,
            io.mintmark.zookeeper;

    uses io.mintmark.store.StoreProvider;
}
