package io.mintmark.jdbc;

import io.mintmark.internal.net.Endpoint;
import io.mintmark.store.StoreException;
import io.mintmark.store.UrlOptions;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Connects to a URL with the password that its options name at that moment. */
final class UrlConnector implements Database.Connector {
    private static final int CONNECT_SECONDS = 4;
    private static final String CANNOT_CONNECT = "08001";
    private static final Pattern ONE_POSTGRESQL_HOST = Pattern.compile("jdbc:postgresql://([\\w.-]+(?::\\d+)?)/.*");

    private final Driver driver;
    private final String url;
    private final UrlOptions options;
    /** Set where the driver would try only the name's first address, and checks no certificate against the name. */
    private final @Nullable Endpoint endpoint;

    UrlConnector(Driver driver, String url, UrlOptions options) {
        this.driver = driver;
        this.url = url;
        this.options = options;
        Matcher oneHost = ONE_POSTGRESQL_HOST.matcher(url);
        endpoint =
                oneHost.matches() && !url.matches("(?i).*verify-full.*") ? new Endpoint(oneHost.group(1), true) : null;
    }

    @Override
    public Connection connect() throws SQLException, StoreException {
        Properties properties = properties();
        if (endpoint == null) {
            return driver.connect(url, properties);
        }
        for (Iterator<String> addresses = endpoint.addresses().iterator(); ; ) {
            try {
                return driver.connect(url.replaceFirst("//[^/]+", "//" + addresses.next()), properties);
            } catch (SQLException e) {
                endpoint.skipAddress();
                if (!CANNOT_CONNECT.equals(e.getSQLState()) || !addresses.hasNext()) {
                    throw e;
                }
            }
        }
    }

    private Properties properties() throws StoreException {
        Properties properties = new Properties();
        String password = options.currentPassword();
        if (password != null) {
            properties.setProperty("password", password);
        }
        boolean postgres = url.contains(":postgresql:");
        if (postgres) {
            // A named statement lives in one server process, and PgBouncer may send the next transaction to another.
            properties.setProperty("prepareThreshold", "0");
        }
        // Without these, each attempt to reach a silent server would leave a thread behind.
        String timeout = Integer.toString(postgres ? CONNECT_SECONDS : CONNECT_SECONDS * 1000);
        properties.setProperty("connectTimeout", timeout);
        properties.setProperty("socketTimeout", timeout);
        return properties;
    }
}
