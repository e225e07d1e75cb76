package io.mintmark.spring;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.configuration.Configuration;
import org.springframework.beans.factory.config.BeanPostProcessor;

/**
 * Lets Flyway's first run treat a schema that holds nothing but a registry as empty. Otherwise Flyway would refuse the
 * schema or, with baseline-on-migrate, skip V1.
 *
 * <p>Flyway looks at the schema only if it has no history table. So this gives it an empty one, as its own first run on
 * an empty schema would. A schema with any other table is left to Flyway.
 */
final class FlywayFirstRun implements BeanPostProcessor {
    // Boot 3 and Boot 4 have it in different packages.
    private static final String MIGRATING_BEAN_CLASS = "FlywayMigrationInitializer";
    private static final String BASELINE_DESCRIPTION = "removed by Mintmark";
    private static final String REGISTRY_COLUMNS = "content,name";

    // Like Flyway, this overlooks what belongs to an extension.
    private static final String POSTGRESQL_TABLES = """
            SELECT (SELECT string_agg(attname, ',' ORDER BY attname) FROM pg_attribute
                WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped)
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                LEFT JOIN pg_depend d ON d.objid = c.oid AND deptype = 'e'
            WHERE nspname = ? AND relkind IN ('r', 'p', 'v', 'm', 'S', 'f') AND d.objid IS NULL""";
    private static final String MYSQL_TABLES = """
            SELECT group_concat(column_name ORDER BY column_name) FROM information_schema.columns
            WHERE table_schema = ? GROUP BY table_name""";

    /** For each database product, a query that gives one row for each table of a schema, with its columns. */
    private static final Map<String, String> TABLES_QUERIES =
            Map.of("PostgreSQL", POSTGRESQL_TABLES, "MySQL", MYSQL_TABLES, "MariaDB", MYSQL_TABLES);

    private final List<Flyway> flyways = new CopyOnWriteArrayList<>();

    /** Looks before each bean that can migrate, because a bean in between may have minted and so created the registry. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof Flyway flyway) {
            flyways.add(flyway);
            prepare(flyway);
        } else if (bean.getClass().getSimpleName().equals(MIGRATING_BEAN_CLASS)) {
            flyways.forEach(FlywayFirstRun::prepare);
        }
        return bean;
    }

    private static void prepare(Flyway flyway) {
        Configuration config = flyway.getConfiguration();
        try {
            if (!isReachable(flyway) || !holdsOnlyRegistries(config)) {
                return;
            }
            try {
                baseline(config);
            } catch (FlywayException e) {
                if (holdsOnlyRegistries(config)) {
                    throw e;
                }
                // Another instance was faster.
            }
            removeBaseline(config);
        } catch (SQLException e) {
            throw new FlywayException("Mintmark could not prepare Flyway's first run: " + e.getMessage(), e);
        }
    }

    /** If it is not, Flyway reports that itself. */
    private static boolean isReachable(Flyway flyway) {
        DataSource database = flyway.getConfiguration().getDataSource();
        if (database == null) {
            return false;
        }
        try {
            database.getConnection().close();
            return true;
        } catch (SQLException notYet) {
            // Flyway is set to wait for the database, and info() waits in the same way.
            return flyway.getConfiguration().getConnectRetries() > 0 && flyway.info() != null;
        }
    }

    /** A registry is known by its columns, since its name can be chosen. */
    private static boolean holdsOnlyRegistries(Configuration config) throws SQLException {
        try (Connection connection = config.getDataSource().getConnection()) {
            String query = TABLES_QUERIES.get(connection.getMetaData().getDatabaseProductName());
            if (query == null) {
                return false;
            }
            Set<String> columnLists = new HashSet<>();
            try (PreparedStatement statement = connection.prepareStatement(query)) {
                for (String schema : schemas(config, connection)) {
                    statement.setString(1, schema);
                    for (ResultSet tables = statement.executeQuery(); tables.next(); ) {
                        columnLists.add(String.valueOf(tables.getString(1)));
                    }
                }
            }
            return columnLists.equals(Set.of(REGISTRY_COLUMNS));
        }
    }

    /** A baseline is the only public way to have Flyway create its history table in a schema that is not empty. */
    private static void baseline(Configuration config) {
        Flyway.configure(config.getClassLoader())
                .configuration(config)
                .callbacks(new Callback[0])
                .skipDefaultCallbacks(true)
                .baselineVersion("0")
                .baselineDescription(BASELINE_DESCRIPTION)
                .load()
                .baseline();
    }

    /** Even at version 0, the baseline would hide a V0 migration and every baseline migration. */
    private static void removeBaseline(Configuration config) throws SQLException {
        try (Connection connection = config.getDataSource().getConnection();
                Statement statement = connection.createStatement()) {
            String quote = connection.getMetaData().getIdentifierQuoteString();
            String history = Stream.of(schemas(config, connection).get(0), config.getTable())
                    .map(name -> quote + name.replace(quote, quote + quote) + quote)
                    .collect(Collectors.joining("."));
            connection.setAutoCommit(true);
            statement.execute("DELETE FROM " + history + " WHERE description = '" + BASELINE_DESCRIPTION + "'");
        }
    }

    /** The schemas that Flyway manages. The first has the history table. MySQL calls a schema a catalog. */
    private static List<String> schemas(Configuration config, Connection connection) throws SQLException {
        List<String> named = Stream.concat(Stream.ofNullable(config.getDefaultSchema()), Stream.of(config.getSchemas()))
                .toList();
        return named.isEmpty()
                ? Stream.of(connection.getSchema(), connection.getCatalog())
                        .filter(Objects::nonNull)
                        .limit(1)
                        .toList()
                : named;
    }
}
