package io.mintmark.mongodb;

import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;

/** Makes {@code mongodb://} and {@code mongodb+srv://} URLs work. It is enough to have this module on the class path. */
public sealed class MongoProvider implements StoreProvider {
    @Override
    public String scheme() {
        return "mongodb";
    }

    @Override
    public Store open(RegistryUrl url) {
        MongoUrl parsed = new MongoUrl(url);
        return new MongoStore(new UrlClientSource(parsed), parsed.database, parsed.collection());
    }

    /** The provider of {@code mongodb+srv://}. */
    public static final class Srv extends MongoProvider {
        @Override
        public String scheme() {
            return "mongodb+srv";
        }
    }
}
