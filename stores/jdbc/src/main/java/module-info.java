/** Keeps registries in PostgreSQL, MySQL or MariaDB. */
module io.mintmark.jdbc {
    requires transitive io.mintmark;
    requires transitive java.sql;
    requires static org.jspecify;

    exports io.mintmark.jdbc;

    provides io.mintmark.store.StoreProvider with
            io.mintmark.jdbc.JdbcProvider;
}
