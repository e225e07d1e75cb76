package io.mintmark.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import io.mintmark.store.StoreProvider;
import io.mintmark.store.UrlOptions;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes {@code jdbc:} URLs work. It is enough to have this module and the database's driver on the class path. */
public final class JdbcProvider implements StoreProvider {
    /** For the service loader. */
    public JdbcProvider() {}

    private static final List<String> OWN_OPTIONS =
            Stream.concat(Stream.of("table"), UrlOptions.PASSWORDS.stream()).toList();
    private static final Map<String, String> DRIVERS = Map.of(
            "postgresql", "org.postgresql:postgresql",
            "mysql", "com.mysql:mysql-connector-j",
            "mariadb", "org.mariadb.jdbc:mariadb-java-client");

    @Override
    public String scheme() {
        return "jdbc";
    }

    @Override
    public Store open(RegistryUrl url) {
        // Drivers repeat their URL in errors and logs, so the password is taken out of it.
        String[] parts = ("jdbc:" + url.afterScheme()).split("\\?", 2);
        Map<Boolean, List<String>> pairs = Stream.of(parts.length == 2 ? parts[1].split("&") : new String[0])
                .collect(Collectors.partitioningBy(pair -> OWN_OPTIONS.contains(pair.split("=", 2)[0])));
        List<String> forDriver = requireNonNull(pairs.get(false));
        String driverUrl = parts[0] + (forDriver.isEmpty() ? "" : "?" + String.join("&", forDriver));
        UrlOptions options = new UrlOptions(requireNonNull(pairs.get(true)), OWN_OPTIONS);
        Driver driver = driverFor(parts[0]);
        options.password(); // Fails now if the password cannot be read.
        return new JdbcStore(
                new UrlConnector(driver, driverUrl, options),
                requireNonNullElse(options.get("table"), JdbcStore.DEFAULT_TABLE));
    }

    private static Driver driverFor(String address) {
        if (address.matches("(?i).*:mem(ory)?:.*")) {
            throw new IllegalArgumentException(Dialect.IN_MEMORY + "; use PostgreSQL, MySQL or MariaDB");
        }
        if (address.matches("(?is).*(@|password\\d?=).*")) {
            throw new IllegalArgumentException(
                    "log in with ?user=USER and &password-file=FILE, &password-env=NAME or &password=PASSWORD");
        }
        try {
            return DriverManager.getDriver(address);
        } catch (SQLException none) {
            String kind = address.split(":", -1)[1];
            throw new IllegalArgumentException(
                    DRIVERS.containsKey(kind)
                            ? "no driver takes it; write it like jdbc:" + kind
                                    + "://HOST:PORT/DATABASE, and add the dependency " + DRIVERS.get(kind)
                            : "start it with jdbc:postgresql:, jdbc:mysql: or jdbc:mariadb:");
        }
    }
}
