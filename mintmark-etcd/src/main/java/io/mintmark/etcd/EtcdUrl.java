package io.mintmark.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.store.RegistryUrl;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * {@code etcd://[USER[:PASSWORD]@]HOST[:PORT],...[/PREFIX][?OPTION=VALUE&...]}, taken apart.
 *
 * @param tls null for plain HTTP
 */
record EtcdUrl(
        List<URI> endpoints,
        String keyPrefix,
        @Nullable Login login,
        @Nullable SSLContext tls) {
    private static final int DEFAULT_PORT = 2379;
    private static final List<String> OPTIONS = List.of("tls", "ca", "cert", "key", "password-file");
    private static final Pattern FORM = Pattern.compile(
            "//(?:(?<user>[^:@/?]+)(?::(?<password>[^/?]*))?@)?(?<hosts>[^@/?]+)(?<prefix>[\\w./-]*)(?:\\?(?<query>[^@]*))?");

    record Login(String user, String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    static EtcdUrl parse(RegistryUrl url) {
        try {
            Matcher parts = FORM.matcher(url.afterScheme());
            if (!parts.matches()) {
                throw new IllegalArgumentException(
                        "write it like etcd://HOST:PORT,HOST:PORT/PREFIX, and percent-encode any password");
            }
            Map<String, String> options = options(parts.group("query"));
            SSLContext tls = Tls.from(options);
            List<URI> endpoints = Stream.of(parts.group("hosts").split(",", -1))
                    .map(host -> endpoint(host.strip(), tls != null))
                    .toList();
            return new EtcdUrl(
                    endpoints, keyPrefix(parts.group("prefix")), login(parts, options.get("password-file")), tls);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--registry " + url + " is not usable: " + e.getMessage());
        }
    }

    private static Map<String, String> options(@Nullable String query) {
        Map<String, String> options = new HashMap<>();
        for (String option : query == null ? new String[0] : query.split("&", -1)) {
            String[] pair = option.split("=", 2);
            if (pair.length != 2 || !OPTIONS.contains(pair[0])) {
                throw new IllegalArgumentException(
                        "its options are " + String.join(", ", OPTIONS) + ", each as NAME=VALUE");
            }
            options.put(pair[0], decode(pair[1]));
        }
        return options;
    }

    private static URI endpoint(String host, boolean tls) {
        try {
            URI uri = new URI(
                    (tls ? "https://" : "http://") + host + (host.matches(".*:\\d+") ? "" : ":" + DEFAULT_PORT));
            if (uri.getHost() != null && uri.getPort() > 0 && uri.getPort() <= 65535) {
                return uri;
            }
        } catch (URISyntaxException e) {
            // Its message would repeat the text, which may be a misplaced password.
        }
        throw new IllegalArgumentException("each endpoint is HOST or HOST:PORT, with a port from 1 to 65535");
    }

    /** Spellings that differ only in slashes must not be two registries. */
    private static String keyPrefix(String path) {
        String prefix = ("/" + path + "/").replaceAll("/+", "/");
        return prefix.equals("/") ? "/mintmark/" : prefix;
    }

    private static @Nullable Login login(Matcher parts, @Nullable String passwordFile) {
        String user = parts.group("user");
        String password = parts.group("password");
        if (user == null && passwordFile == null) {
            return null;
        }
        if (user == null || (password == null) == (passwordFile == null)) {
            throw new IllegalArgumentException(
                    "log in either with USER:PASSWORD@ or with USER@ and password-file=FILE");
        }
        return new Login(
                decode(user),
                passwordFile == null
                        ? decode(password)
                        : read(passwordFile).lines().findFirst().orElse(""));
    }

    static String read(String file) {
        try {
            return Files.readString(Path.of(file)).replace("\uFEFF", "");
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot read " + file + " as text (" + e.getClass().getSimpleName() + ")");
        }
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a % must be written as %25");
        }
    }
}
