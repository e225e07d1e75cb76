package io.mintmark.jdbc;

import io.mintmark.store.StoreException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;

/** The errors that the store tells apart. */
enum Failure {
    NO_TABLE,
    NO_SCHEMA,
    /** A concurrent statement won, and this one was rolled back. */
    LOST_RACE,
    NO_PRIVILEGE,
    NO_PRIMARY_KEY,
    /** The login, the database's name or the statement is wrong. */
    MISCONFIGURED,
    OTHER;

    private static final int MYSQL_TABLE_ACCESS_DENIED = 1142;
    private static final int MYSQL_DATABASE_ACCESS_DENIED = 1044;
    private static final int MYSQL_UNKNOWN_DATABASE = 1049;
    private static final int MYSQL_RECORD_CHANGED = 1020;
    // Too many connections, queries or statements for now, although their state is that of a wrong statement.
    private static final Set<Integer> MYSQL_LIMIT_REACHED = Set.of(1203, 1226, 1461);

    static Failure of(SQLException e) {
        if (e.getErrorCode() == MYSQL_TABLE_ACCESS_DENIED || e.getErrorCode() == MYSQL_DATABASE_ACCESS_DENIED) {
            return NO_PRIVILEGE;
        }
        if (e.getErrorCode() == MYSQL_UNKNOWN_DATABASE) {
            return NO_SCHEMA;
        }
        if (e.getErrorCode() == MYSQL_RECORD_CHANGED) {
            return LOST_RACE;
        }
        if (MYSQL_LIMIT_REACHED.contains(e.getErrorCode())) {
            return OTHER;
        }
        String state = String.valueOf(e.getSQLState());
        return switch (state) {
            case "42P01", "42S02" -> NO_TABLE;
            case "23505", "23000", "40001", "42P06", "42P07", "42710" -> LOST_RACE;
            case "3F000" -> NO_SCHEMA;
            case "42P10" -> NO_PRIMARY_KEY;
            case "42501" -> NO_PRIVILEGE;
            default -> state.matches("(28|3D|42).*") ? MISCONFIGURED : OTHER;
        };
    }

    static StoreException explain(SQLException e) {
        // A pool says only that it has timed out. The cause says why it cannot log in.
        String reason = e instanceof SQLTransientConnectionException && e.getCause() instanceof SQLException cause
                ? ": " + cause.getMessage()
                : "";
        String message = (e.getMessage() + reason).replaceAll("\\s+", " ");
        Failure kind = of(e);
        if (kind == NO_PRIMARY_KEY) {
            return StoreException.temporary(
                    "the registry's table has no primary key; wait for its restore to end, or add the key on (name)",
                    e);
        }
        return kind == MISCONFIGURED || kind == NO_SCHEMA || kind == NO_PRIVILEGE
                ? StoreException.permanent(message, e)
                : StoreException.temporary(message, e);
    }
}
