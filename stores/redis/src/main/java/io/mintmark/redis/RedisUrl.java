package io.mintmark.redis;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.pem.TlsFiles;
import io.mintmark.store.ClusterUrl;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.UrlOptions;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * {@code redis[s]://[[USER]:PASSWORD@]HOST[:PORT],…[/DATABASE][?OPTION=VALUE&…]}, taken apart.
 *
 * @param hosts the Sentinels if there is a {@code sentinelMaster}, or else one server or some nodes of a cluster
 * @param key the hash that holds the whole registry
 */
record RedisUrl(
        List<HostAndPort> hosts,
        int database,
        String key,
        Login login,
        @Nullable String sentinelMaster,
        Login sentinelLogin,
        @Nullable Supplier<SSLContext> tls) {
    static final String DEFAULT_USER = "default";

    private static final String SENTINEL = "sentinel-";
    private static final String[] OPTIONS = Stream.concat(
                    Stream.of("name", "ca", "cert", "key", SENTINEL + "master", SENTINEL + "user"),
                    UrlOptions.PASSWORDS.stream().map(name -> SENTINEL + name))
            .toArray(String[]::new);

    /** There is no login if the options name no password. */
    record Login(String user, UrlOptions options) {}

    static RedisUrl parse(RegistryUrl url, @Nullable Supplier<SSLContext> givenTls) {
        int defaultPort = url.text().matches("(?s).*[?&]sentinel-master=.*") ? 26379 : 6379;
        ClusterUrl parsed = ClusterUrl.parse(withUser(url), defaultPort, OPTIONS);
        UrlOptions options = parsed.options();
        ClusterUrl.Login login = parsed.login();
        return new RedisUrl(
                parsed.members().stream().map(HostAndPort::from).toList(),
                database(parsed.prefix()),
                requireNonNullElse(nonEmpty(options, "name"), "mintmark:registry"),
                new Login(login == null ? DEFAULT_USER : login.user(), options),
                nonEmpty(options, SENTINEL + "master"),
                sentinelLogin(options),
                givenTls != null ? givenTls : tls(url, options));
    }

    /** Redis takes a password with no user. */
    private static RegistryUrl withUser(RegistryUrl url) {
        String rest = url.afterScheme();
        if (!rest.contains("@") && rest.matches("(?s).*[?&]password(-file|-env)?=.*")) {
            rest = rest.replaceFirst("^//", "//@");
        }
        return new RegistryUrl(url.scheme() + ":" + rest.replaceFirst("^//(?=[:@])", "//" + DEFAULT_USER));
    }

    private static int database(String prefix) {
        if (prefix.equals("/mintmark")) { // The URL has no path.
            return 0;
        }
        if (!prefix.matches("/\\d{1,9}")) {
            throw new IllegalArgumentException(
                    "its path is the number of a database, such as /0; choose the registry's key with ?name=KEY");
        }
        return Integer.parseInt(prefix.substring(1));
    }

    private static @Nullable String nonEmpty(UrlOptions options, String name) {
        String value = options.get(name);
        if (value != null && value.isBlank()) {
            throw new IllegalArgumentException(name + " is empty");
        }
        return value;
    }

    private static Login sentinelLogin(UrlOptions options) {
        List<String> pairs = UrlOptions.PASSWORDS.stream()
                .flatMap(name -> Stream.ofNullable(options.get(SENTINEL + name))
                        .map(value -> name + "=" + value.replace("%", "%25")))
                .toList();
        UrlOptions passwords = new UrlOptions(pairs, UrlOptions.PASSWORDS);
        String user = options.get(SENTINEL + "user");
        if (passwords.password() == null ? user != null : options.get(SENTINEL + "master") == null) {
            throw new IllegalArgumentException(
                    "a Sentinel's login needs sentinel-master, and sentinel-password, -file or -env");
        }
        return new Login(requireNonNullElse(user, DEFAULT_USER), passwords);
    }

    private static @Nullable Supplier<SSLContext> tls(RegistryUrl url, UrlOptions options) {
        if (url.scheme().equals("rediss")) {
            TlsFiles files = new TlsFiles("Redis", options.get("ca"), options.get("cert"), options.get("key"));
            return () -> files.reload().newContext();
        }
        if (Stream.of("ca", "cert", "key").anyMatch(name -> options.get(name) != null)) {
            throw new IllegalArgumentException(
                    "ca, cert and key are files for TLS, which needs rediss://; choose the registry's key with ?name=KEY");
        }
        return null;
    }
}
