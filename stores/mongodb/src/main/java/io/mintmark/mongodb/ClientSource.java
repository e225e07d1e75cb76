package io.mintmark.mongodb;

import com.mongodb.client.MongoClient;
import io.mintmark.store.StoreException;

/** Where a store gets its client for each call. */
interface ClientSource {
    /** May wait for the network. */
    MongoClient get() throws StoreException;

    /** Notes that a call has failed. */
    default void failed() {}

    default void close() {}
}
