package io.mintmark.spring;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Gives one connection at a time, each from a new pool with the settings and the credentials that the application's has
 * at that moment. A new pool logs in on the caller's thread and reports why that failed, so it needs no time-out of its
 * own, which Hikari would make the login time-out of the whole JVM.
 */
final class PrivatePools extends HikariDataSource {
    private static final boolean HIKARI_6 =
            ClassUtils.isPresent("com.zaxxer.hikari.util.Credentials", HikariDataSource.class.getClassLoader());

    private final DataSource application;
    private final AtomicReference<HikariDataSource> latest = new AtomicReference<>();

    PrivatePools(DataSource application) {
        this.application = application;
    }

    /** Ends the connection that it gave before. */
    @Override
    public Connection getConnection() throws SQLException {
        keep(null);
        HikariDataSource original = application.unwrap(HikariDataSource.class);
        HikariDataSource pool = HIKARI_6 ? new Hikari6Copy(original) : new Copy(original);
        original.copyStateTo(pool);
        pool.setPoolName("mintmark");
        pool.setMaximumPoolSize(1);
        pool.setMinimumIdle(1);
        pool.setInitializationFailTimeout(1);
        pool.setConnectionTimeout(0);
        pool.setLeakDetectionThreshold(0);
        pool.setRegisterMbeans(false);
        try {
            Connection connection = pool.getConnection();
            pool.setMinimumIdle(0); // It must not replace the connection by itself.
            keep(pool);
            return connection;
        } catch (SQLException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    @Override
    public void close() {
        super.close();
        keep(null);
    }

    private void keep(@Nullable HikariDataSource pool) {
        HikariDataSource before = latest.getAndSet(pool);
        if (before != null) {
            before.close();
        }
        if (pool != null && isClosed()) {
            keep(null);
        }
    }

    /** Asks the original for the login, since a subclass may supply it. */
    private static class Copy extends HikariDataSource {
        final HikariDataSource original;

        Copy(HikariDataSource original) {
            this.original = original;
        }

        @Override
        public String getUsername() {
            return original.getUsername();
        }

        @Override
        public String getPassword() {
            return original.getPassword();
        }
    }

    private static final class Hikari6Copy extends Copy {
        Hikari6Copy(HikariDataSource original) {
            super(original);
        }

        @Override
        public Credentials getCredentials() {
            return original.getCredentials();
        }
    }
}
