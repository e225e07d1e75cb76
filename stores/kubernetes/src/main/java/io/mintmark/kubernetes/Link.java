package io.mintmark.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.mintmark.internal.net.NamedTlsContext;
import io.mintmark.pem.Pem;
import io.mintmark.pem.PemText;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** An HTTP client for the API server, with the credentials that it was made from. */
record Link(Config config, Credentials credentials, HttpClient client) {
    /** Throws {@link IllegalArgumentException} if a certificate or a key is unusable. */
    static Link open(Config config, Credentials credentials, String host) {
        Config settings = new ConfigBuilder(config).build();
        // A write that was sent again after a lost reply would fail its comparison, although it had landed.
        settings.setRequestRetryBackoffLimit(0);
        // HTTP/2 would keep a connection that has gone silent, and send every later request into it.
        settings.setHttp2Disable(true);
        settings.setNoProxy(noProxy(config.getNoProxy(), host));
        if (config.getAuthProvider() == null) { // The library renews a provider's token itself.
            settings.setOauthToken(credentials.token());
        }
        // The library must not set up TLS as well: it reads fewer kinds of key, and ignores the server name.
        settings.setClientCertData(null);
        settings.setClientCertFile(null);
        settings.setCaCertData(null);
        settings.setCaCertFile(null);
        settings.setTlsServerName(null);
        SSLContext tls = tls(config, credentials, hasServerName(config) ? config.getTlsServerName() : host);
        SSLParameters parameters = tls.getDefaultSSLParameters();
        parameters.setProtocols(
                Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new));
        JdkHttpClientFactory factory = new JdkHttpClientFactory() {
            @Override
            protected void additionalConfig(java.net.http.HttpClient.Builder builder) {
                builder.sslContext(tls).sslParameters(parameters);
            }
        };
        return new Link(config, credentials, factory.newBuilder(settings).build());
    }

    static boolean hasServerName(Config config) {
        return !requireNonNullElse(config.getTlsServerName(), "").isEmpty();
    }

    /** A configuration would print its secrets. */
    @Override
    public String toString() {
        return config.getMasterUrl();
    }

    private static SSLContext tls(Config config, Credentials credentials, String name) {
        PemText ca = credentials.ca();
        PemText cert = credentials.cert();
        PemText key = credentials.key();
        try {
            return NamedTlsContext.of(
                    name,
                    cert == null || key == null ? null : Pem.identity(cert, key).getKeyManagers(),
                    ca == null || config.isTrustCerts()
                            ? SSLUtils.trustManagers(config)
                            : Pem.trust(ca).getTrustManagers());
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("cannot read the trusted certificates: " + e, e);
        }
    }

    /**
     * The library takes only addresses and the ends of plain names, and fails at any other entry, such as {@code *}.
     * An empty entry is the end of every name.
     */
    private static String[] noProxy(String @Nullable [] entries, String host) {
        return Stream.of(requireNonNullElse(entries, new String[0]))
                .map(entry -> entry.strip().replaceFirst("^\\*", ""))
                .map(entry -> host.endsWith(entry) ? "" : entry)
                .filter(entry -> entry.matches("[A-Za-z0-9./:-]*"))
                .toArray(String[]::new);
    }
}
