package io.mintmark.jdbc;

import io.mintmark.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * What differs between the databases that can keep a registry. No condition is constant or calls a system function,
 * since Druid's wall filter takes either for an attack.
 */
enum Dialect {
    POSTGRESQL(
            "(name text PRIMARY KEY, content text NOT NULL)",
            "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint",
            "SELECT pg_is_in_recovery() OR current_setting('transaction_read_only')::boolean",
            // For this one transaction, whatever the role or the pool has set: the commit waits for the disk and for
            // synchronous standbys, and a wait that was cut short is reported.
            " RETURNING set_config('synchronous_commit', 'on', true), set_config('client_min_messages', 'warning', true)",
            // This fails in a table without its key, as while a dump is restored, where a plain insert would succeed
            // twice.
            " ON CONFLICT (name) DO NOTHING",
            "SELECT CASE WHEN current_setting('fsync') <> 'on' THEN 'fsync=on' ELSE '' END"),
    MYSQL(
            // Text columns would compare without case and without trailing spaces.
            "(name varbinary(64) PRIMARY KEY, content varbinary(1024) NOT NULL) ENGINE=InnoDB",
            "SELECT timestampdiff(MICROSECOND, '1970-01-01', utc_timestamp(3)) DIV 1000",
            "SELECT concat(@@read_only, @@innodb_read_only) NOT IN ('00', '0OFF', 'OFF0', 'OFFOFF')",
            "",
            "",
            "SELECT concat_ws(' and ', if(@@innodb_flush_log_at_trx_commit IN (1, 3), NULL, 'innodb_flush_log_at_trx_commit=1'),"
                    + " if(concat(@@log_bin) IN ('1', 'ON') AND @@sync_binlog <> 1, 'sync_binlog=1', NULL))");

    static final String IN_MEMORY =
            "an in-memory database is private to one process, so each would hand out the same IDs";

    final String columns;
    final String clockQuery;
    final String readOnlyQuery;
    final String durably;
    final String onConflict;

    /** Selects, as one text, the settings that the server lacks for a commit to outlast a power cut. */
    final String missingSettingsQuery;

    Dialect(
            String columns,
            String clockQuery,
            String readOnlyQuery,
            String durably,
            String onConflict,
            String missingSettingsQuery) {
        this.columns = columns;
        this.clockQuery = clockQuery;
        this.readOnlyQuery = readOnlyQuery;
        this.durably = durably;
        this.onConflict = onConflict;
        this.missingSettingsQuery = missingSettingsQuery;
    }

    static Dialect of(Connection connection) throws SQLException, StoreException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            default ->
                throw StoreException.permanent("the database is " + product
                        + ", and a registry needs PostgreSQL, MySQL or MariaDB; " + IN_MEMORY);
        };
    }
}
