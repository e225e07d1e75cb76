package io.mintmark.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.mongodb.ConnectionString;
import com.mongodb.MongoNamespace;
import io.mintmark.pem.TlsFiles;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.UrlOptions;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection string, split into the driver's part and the options that the Java driver does not have. */
final class MongoUrl {
    private static final String COLLECTION = "collection";
    private static final String CA = "tlsCAFile";
    private static final String IDENTITY = "tlsCertificateKeyFile";
    private static final List<String> OWN_OPTIONS = Stream.concat(
                    Stream.of(COLLECTION, CA, IDENTITY), UrlOptions.PASSWORDS.stream())
            .toList();
    private static final Pattern FORM = Pattern.compile(
            "//(?:(?<user>[^:@/?]+)(?::(?<password>[^/?]*))?@)?(?<hosts>[^@/?]+)/?(?<database>[^@/?]*)(?:\\?(?<query>[^@]*))?");

    final String database;
    final UrlOptions options;
    final @Nullable TlsFiles tls;

    private final String scheme;
    private final @Nullable String user;
    private final String afterLogin;

    MongoUrl(RegistryUrl url) {
        Matcher parts = FORM.matcher(url.afterScheme());
        if (!parts.matches()) {
            throw new IllegalArgumentException("write it like " + url.scheme()
                    + "://USER@HOST/DATABASE?password-file=FILE, and percent-encode any password");
        }
        List<String> own = new ArrayList<>();
        List<String> drivers = new ArrayList<>();
        for (String pair : requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            String name = pair.split("=", 2)[0];
            OWN_OPTIONS.stream()
                    .filter(name::equalsIgnoreCase) // As the driver's are.
                    .findFirst()
                    .ifPresentOrElse(known -> own.add(known + pair.substring(name.length())), () -> drivers.add(pair));
        }
        if (parts.group("password") != null) {
            own.add("password=" + parts.group("password"));
        }
        scheme = url.scheme();
        database = parts.group("database").isEmpty() ? "mintmark" : URLDecoder.decode(parts.group("database"), UTF_8);
        user = parts.group("user");
        afterLogin = parts.group("hosts") + "/" + parts.group("database") + "?" + String.join("&", drivers);
        options = new UrlOptions(own, OWN_OPTIONS);
        String ca = options.get(CA);
        String identity = options.get(IDENTITY);
        tls = ca == null && identity == null ? null : new TlsFiles("MongoDB", ca, identity, identity);
        check();
    }

    String collection() {
        return requireNonNullElse(options.get(COLLECTION), MongoStore.DEFAULT_COLLECTION);
    }

    /** For {@code mongodb+srv}, this asks the DNS. */
    ConnectionString connectionString(@Nullable String password) {
        String secret =
                password == null ? "" : ":" + URLEncoder.encode(password, UTF_8).replace("+", "%20");
        return new ConnectionString(scheme + "://" + (user == null ? "" : user + secret + "@") + afterLogin);
    }

    private void check() {
        boolean hasPassword = options.password() != null;
        if (hasPassword && user == null) {
            throw new IllegalArgumentException("a password needs a user, as in " + scheme + "://USER@HOST");
        }
        MongoNamespace.checkDatabaseNameValidity(database);
        MongoNamespace.checkCollectionNameValidity(collection());
        if (scheme.equals("mongodb")) {
            connectionString(hasPassword ? "***" : null);
        }
    }
}
