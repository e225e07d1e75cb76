/** Unique, time-ordered 64-bit IDs, minted in process under leases from a registry. */
module io.mintmark {
    requires static org.jspecify;

    exports io.mintmark;
    exports io.mintmark.store;

    uses io.mintmark.store.StoreProvider;
}
