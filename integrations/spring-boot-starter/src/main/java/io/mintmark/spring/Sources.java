package io.mintmark.spring;

import io.mintmark.Alarm;
import io.mintmark.IdSource;
import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import io.mintmark.TestOnlyIdSource;
import io.mintmark.client.MintmarkClient;
import io.mintmark.jdbc.JdbcStore;
import io.mintmark.store.Store;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Opens the source that the properties name, anew each time. */
final class Sources {
    private static final boolean HIKARI =
            ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", Sources.class.getClassLoader());

    /** A source, and the way to let go of all that it holds. */
    record Open(IdSource ids, Runnable closer) implements AutoCloseable {
        /** Null unless this process mints under a lease. */
        @Nullable
        Mintmark box() {
            return ids instanceof ClockStepRetry retrying ? retrying.box() : null;
        }

        @Override
        public void close() {
            closer.run();
        }
    }

    private final MintmarkProperties properties;
    private final boolean testOnly;
    private final @Nullable DataSource database;
    private final @Nullable Supplier<Store> store;
    private final Consumer<Alarm> alarms;

    Sources(MintmarkProperties properties, ConfigurableListableBeanFactory beans, Consumer<Alarm> alarms) {
        this.testOnly = TestRun.usesTestOnlySource(properties, beans);
        if (!testOnly) {
            properties.requireOneSource();
        }
        this.properties = properties;
        this.database = testOnly ? null : RegistryDataSource.choose(properties, beans);
        this.store = testOnly ? null : ApplicationStore.choose(properties, beans);
        this.alarms = alarms;
    }

    Open open() {
        try {
            if (testOnly) {
                LogFactory.getLog("io.mintmark").warn("using IDs for tests, which are unique only within this JVM");
                return new Open(new TestOnlyIdSource(properties.parsedLayout()), () -> {});
            }
            if (properties.isRemote()) {
                MintmarkClient client = properties.client().build();
                return new Open(client, client::close);
            }
            Mintmark.Builder builder = properties.box().onAlarm(alarms);
            if (database != null) {
                String table = properties.qualifiedTable();
                builder.store(HIKARI ? HikariStore.beside(database, table) : JdbcStore.of(database, table));
            } else if (store != null) {
                builder.store(store.get());
            }
            Mintmark box = builder.open();
            return new Open(new ClockStepRetry(box), box::close);
        } catch (IllegalArgumentException | IllegalStateException | RegistryException e) {
            throw new SetUpException(String.valueOf(e.getMessage()));
        }
    }
}
