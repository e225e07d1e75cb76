package io.mintmark.jdbc;

import io.mintmark.store.StoreException;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Holds a store to the database and schema of its first connection. A data source can lead elsewhere the next time,
 * and a box that followed it would lease from a second registry, which knows nothing of the boxes on the first.
 */
final class LocationGuard implements Database.Check {
    private static final System.Logger LOG = System.getLogger("io.mintmark");

    private final String table;
    private volatile @Nullable Location known;

    LocationGuard(String table) {
        this.table = table;
    }

    @Override
    public void accept(Session session) throws SQLException, StoreException {
        Location found = Location.of(session, table);
        if (remember(found)) {
            LOG.log(Level.INFO, "the registry is " + found);
        }
    }

    /** Returns whether this is news. */
    private synchronized boolean remember(Location found) throws StoreException {
        Location before = known;
        if (before != null && !before.hasSameNamesAs(found)) {
            throw StoreException.permanent("the registry is " + before + ", but the data source now leads to " + found
                    + ", which would be a second registry; give Mintmark a data source that always leads to the first,"
                    + " or, if the registry was moved, restart");
        }
        known = found;
        return !found.equals(before);
    }

    /** The location, once it is known. */
    @Override
    public String toString() {
        Location location = known;
        return location != null ? location.toString() : "table " + table;
    }
}
