package io.mintmark.spring;

import com.zaxxer.hikari.HikariDataSource;
import io.mintmark.jdbc.JdbcStore;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The SQL store on a pool of its own, with the settings of the application's. So it takes none of the application's
 * connections, and can reconnect while transactions hold them all.
 */
final class HikariStore implements Store {
    private final PrivatePools pool;
    private final Store store;

    /** With another kind of pool, the store keeps one of that pool's connections. */
    static Store beside(DataSource source, String table) {
        try {
            return source.isWrapperFor(HikariDataSource.class)
                    ? new HikariStore(source, table)
                    : JdbcStore.of(source, table);
        } catch (SQLException e) {
            throw new SetUpException("cannot look into the DataSource: " + e.getMessage());
        }
    }

    private HikariStore(DataSource application, String table) {
        pool = new PrivatePools(application);
        store = JdbcStore.of(pool, table);
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        return store.read(key);
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        return store.compareAndSet(key, expected, value);
    }

    @Override
    public Map<String, String> list() throws StoreException {
        return store.list();
    }

    @Override
    public long clockMillis() throws StoreException {
        return store.clockMillis();
    }

    @Override
    public String era(String last) throws StoreException {
        return store.era(last);
    }

    @Override
    public @Nullable String durabilityFault() throws StoreException {
        return store.durabilityFault();
    }

    @Override
    public void close() {
        store.close();
        pool.close();
    }

    @Override
    public String toString() {
        return store.toString();
    }
}
