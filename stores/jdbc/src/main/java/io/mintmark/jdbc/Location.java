package io.mintmark.jdbc;

import io.mintmark.store.StoreException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a connection finds the registry's table. MySQL has no schemas within a database, so there it is empty. */
record Location(String host, String database, String schema, String table) {
    private static final String HOST = "(?:\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d+)?";
    // Drivers take a login in several places of a URL, so only a plain list of hosts is ever copied from one.
    private static final Pattern PLAIN_URL =
            Pattern.compile("jdbc:[\\w:-]+://(" + HOST + "(?:," + HOST + ")*)(?:[/?][^@]*)?");

    // The search path may find the table in a later schema than the one where it would be created.
    private static final String POSTGRESQL = """
            SELECT coalesce(host(inet_server_addr()), 'localhost') || ':' || current_setting('port'), current_database(),
                coalesce(nullif(?, ''), (SELECT nspname::text FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
                    WHERE relname = ? AND pg_table_is_visible(pg_class.oid)), current_schema()::text)""";
    private static final String MYSQL = "SELECT concat(@@hostname, ':', @@port), database()";

    /** Asks the server about a table that is given as {@code name} or {@code schema.name}. */
    static Location of(Session session, String table) throws SQLException, StoreException {
        int dot = table.indexOf('.');
        String qualifier = table.substring(0, Math.max(dot, 0));
        String name = table.substring(dot + 1);
        String hosts = hostsIn(session.url());
        Session.Rows<Optional<Location>> reader = rows -> {
            rows.next();
            boolean postgres = session.dialect == Dialect.POSTGRESQL;
            String database = postgres || qualifier.isEmpty() ? rows.getString(2) : qualifier;
            String schema = postgres ? rows.getString(3) : "";
            return database == null || schema == null
                    ? Optional.empty()
                    : Optional.of(new Location(hosts != null ? hosts : rows.getString(1), database, schema, name));
        };
        Optional<Location> found = switch (session.dialect) {
            case POSTGRESQL -> session.query(POSTGRESQL, reader, qualifier, name);
            case MYSQL -> session.query(MYSQL, reader);
        };
        if (found.isEmpty()) {
            throw StoreException.permanent("the connection has no current schema or database for the table " + table
                    + "; name one in the data source that exists and that this user may use");
        }
        return found.get();
    }

    /** Null if the URL is of a form that could hide a password. */
    static @Nullable String hostsIn(@Nullable String url) {
        Matcher plain = PLAIN_URL.matcher(String.valueOf(url));
        return plain.matches() ? plain.group(1) : null;
    }

    /** The host does not count, since a failover changes it. */
    boolean hasSameNamesAs(Location other) {
        return database.equals(other.database) && schema.equals(other.schema);
    }

    @Override
    public String toString() {
        return "table " + table + " in " + (schema.isEmpty() ? "" : "schema " + schema + " of ") + "database "
                + database + " at " + host;
    }
}
