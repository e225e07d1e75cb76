package io.mintmark.jdbc;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A registry in one table of PostgreSQL, MySQL or MariaDB. The first write creates the table, and a schema that is named.
 *
 * <pre>{@code
 * Mintmark.builder().store(JdbcStore.of(dataSource)).datacenter(0).open()
 * }</pre>
 *
 * <p>The store logs where its first connection finds the table. A later connection may reach another host, as after a
 * failover, but every call fails while the data source leads to another database or schema.
 */
public final class JdbcStore implements Store {
    /** The table that is used unless another is named. */
    public static final String DEFAULT_TABLE = "mintmark_registry";

    private final Database database;
    private final String table;

    /** Empty unless the table's name has one. */
    private final String schema;

    private final @Nullable LocationGuard location;

    /** For a URL, which says by itself where the registry is. */
    JdbcStore(Database.Connector connector, String table) {
        this(connector, table, null);
    }

    private JdbcStore(Database.Connector connector, String table, @Nullable LocationGuard location) {
        // Lower case only, since MySQL would make two registries of two spellings.
        if (!table.matches("([a-z_][a-z0-9_]{0,62}\\.)?[a-z_][a-z0-9_]{0,62}")) {
            throw new IllegalArgumentException(
                    "a table's name is NAME or SCHEMA.NAME, in lower-case letters, digits and underscores");
        }
        this.database = new Database(connector, location != null ? location : session -> {});
        this.location = location;
        this.table = table;
        this.schema = table.substring(0, Math.max(table.indexOf('.'), 0));
    }

    /** Uses the table {@code mintmark_registry}. The store keeps one of the source's connections until it is closed. */
    public static JdbcStore of(DataSource source) {
        return of(source, DEFAULT_TABLE);
    }

    /** Uses another table, given as {@code name} or {@code schema.name}. Each table is a registry of its own. */
    public static JdbcStore of(DataSource source, String table) {
        return new JdbcStore(source::getConnection, table, new LocationGuard(table));
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        return select(" WHERE name = ?", key).get(key);
    }

    @Override
    public Map<String, String> list() throws StoreException {
        return select("");
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        return onTable(false, session -> {
            try {
                return expected == null ? create(session, key, value) : replace(session, key, expected, value);
            } catch (SQLException e) {
                require(e, Failure.LOST_RACE);
                return false;
            }
        });
    }

    @Override
    public long clockMillis() throws StoreException {
        return database.call(
                session -> session.query(session.dialect.clockQuery, rows -> rows.next() ? rows.getLong(1) : 0));
    }

    @Override
    public @Nullable String durabilityFault() throws StoreException {
        String settings = database.call(session ->
                session.query(session.dialect.missingSettingsQuery, rows -> rows.next() ? rows.getString(1) : ""));
        return settings.isEmpty() ? null : "a power cut can lose confirmed writes; set " + settings;
    }

    @Override
    public String era(String last) throws StoreException {
        String era = onTable("", this::era);
        if (era.isEmpty()) {
            compareAndSet(ANCHOR, null, "never rewritten");
            era = onTable("", this::era);
        }
        return era;
    }

    @Override
    public void close() {
        database.close();
    }

    /** The table and, once a data source has connected, its schema, database and host. It holds no password. */
    @Override
    public String toString() {
        return location != null ? location.toString() : "table " + table;
    }

    /**
     * When the server started, which tells apart every copy of its files, and a sign of a restored dump: in PostgreSQL
     * the transaction that wrote the anchor, in MySQL the time when the table was created. Empty without an anchor.
     */
    private String era(Session session) throws SQLException {
        String anchor = " FROM " + table + " WHERE name = ?";
        String query = switch (session.dialect) {
            case POSTGRESQL -> "SELECT (extract(epoch FROM pg_postmaster_start_time()) * 1000)::bigint, xmin" + anchor;
            case MYSQL -> {
                // The name was checked, and is safe in a literal. Druid allows information_schema in no subquery.
                yield "SELECT uuid_short() >> 24, unix_timestamp(max(create_time)) FROM information_schema.tables"
                        + " WHERE table_schema = " + (schema.isEmpty() ? "database()" : "'" + schema + "'")
                        + " AND table_name = '" + table.substring(table.indexOf('.') + 1)
                        + "' HAVING EXISTS (SELECT name" + anchor
                        + ")";
            }
        };
        return session.query(query, rows -> rows.next() ? rows.getString(1) + "/" + rows.getString(2) : "", ANCHOR);
    }

    private Map<String, String> select(String condition, String... parameters) throws StoreException {
        return onTable(
                Map.of(),
                session -> session.query(
                        "SELECT name, content FROM " + table + condition, JdbcStore::entries, parameters));
    }

    private boolean replace(Session session, String key, String expected, String value)
            throws SQLException, StoreException {
        String update = "UPDATE " + table + " SET content = ? WHERE name = ? AND content = ?" + session.dialect.durably;
        return session.write(update, value, key, expected);
    }

    private boolean create(Session session, String key, String value) throws SQLException, StoreException {
        String insert = "INSERT INTO " + table + " (name, content) VALUES (?, ?)" + session.dialect.onConflict
                + session.dialect.durably;
        try {
            return session.write(insert, key, value);
        } catch (SQLException e) {
            if (!lacksTable(e)) {
                throw e;
            }
        }
        try {
            createIfAbsent(session, ddl(session));
        } catch (SQLException e) {
            if (!lacksNamedSchema(e)) {
                throw e;
            }
            // Only now, because this needs a further right, even if the schema exists.
            createIfAbsent(session, schemaDdl());
            createIfAbsent(session, ddl(session));
        }
        return session.write(insert, key, value);
    }

    private static void createIfAbsent(Session session, String ddl) throws SQLException, StoreException {
        try {
            session.write(ddl);
        } catch (SQLException e) {
            require(e, Failure.LOST_RACE); // PostgreSQL's IF NOT EXISTS does not cover a concurrent creation.
        }
    }

    private <T> T onTable(T ifAbsent, Database.Work<T> work) throws StoreException {
        return database.call(session -> {
            try {
                return work.run(session);
            } catch (SQLException e) {
                if (lacksTable(e)) {
                    return ifAbsent;
                }
                require(e, Failure.NO_PRIVILEGE);
                throw StoreException.permanent(
                        Failure.explain(e).getMessage() + "; have an administrator run: "
                                + administratorStatements(session),
                        e);
            }
        });
    }

    private boolean lacksTable(SQLException e) {
        return Failure.of(e) == Failure.NO_TABLE || lacksNamedSchema(e);
    }

    private boolean lacksNamedSchema(SQLException e) {
        return Failure.of(e) == Failure.NO_SCHEMA && !schema.isEmpty();
    }

    private String administratorStatements(Session session) {
        String forTable = ddl(session) + "; GRANT SELECT, INSERT, UPDATE ON " + table + " TO <this user>;";
        if (schema.isEmpty()) {
            return forTable;
        }
        String usage =
                session.dialect == Dialect.POSTGRESQL ? "GRANT USAGE ON SCHEMA " + schema + " TO <this user>; " : "";
        return schemaDdl() + "; " + usage + forTable;
    }

    private String schemaDdl() {
        return "CREATE SCHEMA IF NOT EXISTS " + schema;
    }

    private String ddl(Session session) {
        return "CREATE TABLE IF NOT EXISTS " + table + " " + session.dialect.columns;
    }

    private static void require(SQLException e, Failure expected) throws SQLException {
        if (Failure.of(e) != expected) {
            throw e;
        }
    }

    private static Map<String, String> entries(ResultSet rows) throws SQLException {
        Map<String, String> entries = new HashMap<>();
        while (rows.next()) {
            entries.put(rows.getString(1), rows.getString(2));
        }
        return entries;
    }
}
