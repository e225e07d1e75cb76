package io.mintmark.client;

import static io.mintmark.client.StubBox.boxesOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsExchange;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Relay;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProtocolException;
import java.net.ProxySelector;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, TLS, proxies and the forms of an HTTP response. Every name resolves to a loopback address. */
@Isolated
class TransportIT {
    private static SSLContext tls;

    private final ProxySelector proxies = ProxySelector.getDefault();
    private final Set<String> seen = ConcurrentHashMap.newKeySet();
    private final int port = Ports.free();
    private volatile InetAddress[] addresses = {InetAddress.getLoopbackAddress()};

    @BeforeAll
    static void makeCertificate(@TempDir Path folder) throws IOException, GeneralSecurityException {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Child.run(
                folder,
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "O=test",
                "-ext",
                "san=dns:ids.test",
                "-keystore",
                "keys",
                "-storepass",
                "secret");
        char[] password = "secret".toCharArray();
        KeyStore store = KeyStore.getInstance(folder.resolve("keys").toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    }

    @AfterEach
    void restoreTheProxySettings() {
        ProxySelector.setDefault(proxies);
        Authenticator.setDefault(null);
    }

    @Test
    void eachAddressOfANameIsTriedAndTheNameIsLookedUpAgain() throws IOException {
        addresses = new InetAddress[] {loopback(4), loopback(1), loopback(2)};
        try (StubBox one = box(1, null);
                StubBox two = box(2, null);
                StubBox three = box(3, null)) {
            one.refusal = "no_lease";
            three.observer = exchange -> seen.add(exchange.getRequestHeaders().getFirst("Host")
                    + exchange.getRequestURI().getPath());
            MintmarkClient.Builder builder = builder("http://my_box:" + port + "/prefix/");
            assertThat(builder.reports().get(0).identity()).isNotNull();
            try (MintmarkClient client = builder.build()) {
                assertThat(boxesOf(client, 5)).containsExactly(2L);
                two.freeze();
                addresses = new InetAddress[] {loopback(2), loopback(3)};
                assertThat(boxesOf(client, 5)).containsExactly(3L);
            }
        }
        assertThat(seen)
                .containsExactlyInAnyOrder("my_box:" + port + "/prefix/v1/status", "my_box:" + port + "/prefix/v1/ids");
    }

    @Test
    void tlsGoesByTheName() throws IOException {
        try (StubBox box = box(1, tls);
                MintmarkClient client = builder("https://ids.test:" + port).build()) {
            box.observer = exchange -> ((ExtendedSSLSession) ((HttpsExchange) exchange).getSSLSession())
                    .getRequestedServerNames()
                    .forEach(name -> seen.add(((SNIHostName) name).getAsciiName()));
            client.nextId();
            box.delay = Duration.ofMillis(25); // Another thread takes over the reading.
            assertThat(client.nextIds(10_000)).isSorted();
            assertThat(seen).containsExactly("ids.test");
            assertThat(builder("https://other.test:" + port).reports().get(0).trouble())
                    .contains("other.test");
        }
    }

    @Test
    void anHttpProxyGetsTheWholeUrlAndItsPassword() throws IOException {
        try (StubBox box = box(1, null);
                Relay proxy = new Relay(port)) {
            box.observer = exchange -> seen.add(exchange.getRequestURI().getAuthority() + " "
                    + exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            proxy.rewriteReplies(reply -> seen.size() > 1
                    ? reply
                    : reply.replace("200 OK", "407 Log in\r\nProxy-Authenticate: Basic realm=\"a\""));
            ProxySelector.setDefault(ProxySelector.of(new InetSocketAddress(loopback(1), proxy.port())));
            Authenticator.setDefault(new Authenticator() {
                @Override
                protected PasswordAuthentication getPasswordAuthentication() {
                    return new PasswordAuthentication("me", "pw".toCharArray());
                }
            });
            try (MintmarkClient client = builder("http://ids.test:7410").build()) {
                assertThat(boxesOf(client, 2)).containsExactly(1L);
            }
            assertThat(seen).containsExactlyInAnyOrder("ids.test:7410 null", "ids.test:7410 Basic bWU6cHc=");
        }
    }

    @Test
    void httpsGoesThroughAProxysTunnel() throws IOException {
        try (StubBox box = box(1, tls);
                Balancer proxy = new Balancer(box)) {
            proxy.tunnels = true;
            ProxySelector.setDefault(ProxySelector.of(new InetSocketAddress(loopback(1), proxy.port())));
            try (MintmarkClient client = builder("https://ids.test:" + port).build()) {
                assertThat(boxesOf(client, 2)).containsExactly(1L);
            }
            assertThat(proxy.connections).hasPositiveValue();
        }
    }

    @Test
    void aChunkedAnswerIsRead() throws IOException {
        try (StubBox box = box(1, null);
                MintmarkClient client = builder(box.url()).build()) {
            box.chunked = true;
            assertThat(client.nextIds(20_000)).isSorted().doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 200 OK|content-LENGTH: 3||abc",
                "HTTP/1.1 103 Early Hints|Link: x||HTTP/1.1 200|Content-Length:3||abc",
                "HTTP/1.1 200 OK|Transfer-Encoding: chunked||1;x=y|a|02|bc|0|Trailer: 1||"
            })
    void aResponseIsCompleteOnlyWithItsLastByte(String text) throws ProtocolException {
        byte[] bytes = bytes(text + "x");
        int length = bytes.length - 1;
        for (int part = 0; part < length; part++) {
            assertThat(Response.parse(bytes, part, true)).isNull();
        }
        assertThat(Response.parse(bytes, length, false).body()).asString().isEqualTo("abc");
        assertThat(Response.parse(bytes, length, false).keepsConnection()).isTrue();
        assertThat(Response.parse(bytes, length + 1, false).keepsConnection()).isFalse();
    }

    @Test
    void aResponseWithNoLengthEndsWithItsConnection() throws ProtocolException {
        byte[] bytes = bytes("HTTP/1.0 200 OK||abc");
        assertThat(Response.parse(bytes, bytes.length, false)).isNull();
        assertThat(Response.parse(bytes, bytes.length, true).body()).asString().isEqualTo("abc");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-ERR unknown command|",
                "HTTP/1.1 200 OK|Content-Length: -1||",
                "HTTP/1.1 200 OK|Content-Length: 1|Content-Length: 2||ab",
                "HTTP/1.1 200 OK|Transfer-Encoding: chunked||1|ab|0||"
            })
    void whatIsNotHttpIsRefused(String text) {
        byte[] bytes = bytes(text);
        assertThatThrownBy(() -> Response.parse(bytes, bytes.length, false)).hasMessageContaining("not HTTP");
    }

    private MintmarkClient.Builder builder(String url) {
        MintmarkClient.Builder builder =
                MintmarkClient.builder().servers(url).sslContext(tls).timeout(Duration.ofSeconds(30));
        builder.resolver = host -> addresses;
        return builder;
    }

    private StubBox box(int digit, SSLContext context) throws IOException {
        return new StubBox(digit, new InetSocketAddress(loopback(digit), port), context);
    }

    private static InetAddress loopback(int last) throws IOException {
        return InetAddress.getByName("127.0.0." + last);
    }

    private static byte[] bytes(String lines) {
        return lines.replace("|", "\r\n").getBytes(ISO_8859_1);
    }
}
