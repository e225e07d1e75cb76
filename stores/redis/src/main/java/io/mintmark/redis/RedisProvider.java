package io.mintmark.redis;

import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** Makes {@code redis://} and {@code rediss://} URLs work. It is enough to have this module on the class path. */
public sealed class RedisProvider implements StoreProvider {
    @Override
    public String scheme() {
        return "redis";
    }

    @Override
    public Store open(RegistryUrl url) {
        return new RedisStore(RedisUrl.parse(url, null));
    }

    /** The provider of {@code rediss://}. */
    public static final class Tls extends RedisProvider {
        @Override
        public String scheme() {
            return "rediss";
        }

        /** Opens a store that asks {@code tls} at each new connection, in place of reading PEM files. */
        public Store open(RegistryUrl url, Supplier<SSLContext> tls) {
            return new RedisStore(RedisUrl.parse(url, tls));
        }
    }
}
