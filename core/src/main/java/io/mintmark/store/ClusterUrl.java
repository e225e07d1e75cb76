package io.mintmark.store;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code SCHEME://[USER[:PASSWORD]@]HOST[:PORT],…[/PREFIX][?OPTION=VALUE&…]}, taken apart.
 *
 * @param members each as {@code HOST:PORT}
 * @param prefix starts with a slash and does not end with one; {@code /mintmark} if the URL has none
 */
public record ClusterUrl(
        List<String> members, String prefix, @Nullable Login login, UrlOptions options) {
    private static final Pattern FORM = Pattern.compile(
            "//(?:(?<user>[^:@/?]+)(?::(?<password>[^/?]*))?@)?(?<hosts>[^@/?]+)(?<prefix>[\\w./-]*)(?:\\?(?<query>[^@]*))?");

    /** A user and a password, which prints as the user alone. */
    public static final class Login {
        private final String user;
        private final UrlOptions options;

        private Login(String user, UrlOptions options) {
            this.user = user;
            this.options = options;
        }

        public String user() {
            return user;
        }

        /** Reads it anew, so call this at each login. */
        public String password() throws StoreException {
            return requireNonNull(options.currentPassword());
        }

        @Override
        public String toString() {
            return user;
        }
    }

    /**
     * Reads a URL that may have the given options, and those that name a password.
     *
     * @throws IllegalArgumentException if it is malformed
     */
    public static ClusterUrl parse(RegistryUrl url, int defaultPort, String... ownOptions) {
        Matcher parts = FORM.matcher(url.afterScheme());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "write it like " + url.scheme() + "://HOST:PORT,HOST:PORT/PREFIX, and percent-encode any password");
        }
        List<String> pairs = new ArrayList<>();
        if (parts.group("query") != null) {
            pairs.addAll(List.of(parts.group("query").split("&", -1)));
        }
        if (parts.group("password") != null) {
            pairs.add("password=" + parts.group("password"));
        }
        UrlOptions options = new UrlOptions(
                pairs,
                Stream.concat(Stream.of(ownOptions), UrlOptions.PASSWORDS.stream())
                        .toList());
        List<String> members = Stream.of(parts.group("hosts").split(",", -1))
                .map(host -> member(host.strip(), defaultPort))
                .toList();
        return new ClusterUrl(members, prefix(parts.group("prefix")), login(parts.group("user"), options), options);
    }

    private static String member(String host, int defaultPort) {
        try {
            // URI takes no underscore in a name, although DNS and Docker do.
            URI uri = new URI("//" + host.replace('_', 'x') + (host.matches(".*:\\d+") ? "" : ":" + defaultPort));
            if (uri.getHost() != null && uri.getPort() > 0 && uri.getPort() <= 65535) {
                return host.substring(0, uri.getHost().length()) + ":" + uri.getPort();
            }
        } catch (URISyntaxException e) {
            // Its message would repeat the text, which may be a misplaced password.
        }
        throw new IllegalArgumentException("each endpoint is HOST or HOST:PORT, with a port from 1 to 65535");
    }

    /** Spellings that differ only in slashes must not be two registries. */
    private static String prefix(String path) {
        String prefix = ("/" + path).replaceAll("/+", "/").replaceFirst("/$", "");
        return prefix.isEmpty() ? "/mintmark" : prefix;
    }

    private static @Nullable Login login(@Nullable String user, UrlOptions options) {
        String password = options.password();
        if (user != null && password != null) {
            return new Login(UrlOptions.decode(user), options);
        }
        if (user != null || password != null) {
            throw new IllegalArgumentException(
                    "log in either with USER:PASSWORD@, or with USER@ and password-file=FILE or password-env=NAME");
        }
        return null;
    }
}
