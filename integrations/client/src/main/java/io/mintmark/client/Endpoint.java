package io.mintmark.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElseGet;

import io.mintmark.store.RegistryUrl;
import java.io.IOException;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One server's URL: the ways to reach it, and how to write a request to it. It may stand for several boxes. */
final class Endpoint {
    // URI finds no host in a name with an underscore.
    private static final Pattern URL =
            Pattern.compile("(?i)https?://(?<host>[\\w.-]+|\\[[^\\]]+\\])(?::(?<port>\\d{0,5}))?(?:/[^?#@]*)?");
    private static final Pattern REALM = Pattern.compile("(?i)\\bbasic realm=\"([^\"]*)\"");

    /** Looks up a host's addresses. */
    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    /**
     * One way to the server.
     *
     * @param tunnel what carries the bytes to the address, if anything
     * @param forwarded whether the address is that of a proxy, which reads the requests
     */
    record Route(Proxy tunnel, InetSocketAddress address, boolean forwarded) {}

    private final String base;
    private final URI uri;
    private final boolean secure;
    private final String host;
    private final int port;
    private final @Nullable Supplier<String> token;
    private final @Nullable SSLSocketFactory tls;
    private final Resolver resolver;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile String proxyAuthorization = "";

    Endpoint(String base, @Nullable Supplier<String> token, @Nullable SSLSocketFactory tls, Resolver resolver) {
        Matcher parts = parse(base);
        this.base = base;
        this.uri = URI.create(URI.create(base).toASCIIString());
        this.secure = uri.getScheme().equalsIgnoreCase("https");
        this.host = parts.group("host").replaceAll("[\\[\\]]", "");
        this.port = port(parts, secure ? 443 : 80);
        this.token = token;
        this.tls = tls;
        this.resolver = resolver;
    }

    /** Checks a box's URL, and returns it in the one spelling that tells a repeat. */
    static String base(String url) {
        return parse(url.strip().replaceFirst("/+$", "")).group();
    }

    /** Checks a token, and returns it without the white space around it. */
    static String token(@Nullable String text) {
        String token = text == null ? "" : text.strip();
        if (token.isEmpty() || !token.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new IllegalArgumentException("the token must be one line of printable ASCII");
        }
        return token;
    }

    /** Looks the name up anew. Each call begins with another address, so that a new connection reaches another box. */
    List<Route> routes() throws UnknownHostException {
        ProxySelector selector = ProxySelector.getDefault();
        List<Proxy> proxies = selector == null ? List.of() : selector.select(uri);
        List<Route> routes = new ArrayList<>();
        for (Proxy proxy : proxies.isEmpty() ? List.of(Proxy.NO_PROXY) : proxies) {
            if (!(proxy.address() instanceof InetSocketAddress via)) {
                List<Route> direct = new ArrayList<>();
                for (InetAddress address : resolver.resolve(host)) {
                    direct.add(new Route(Proxy.NO_PROXY, new InetSocketAddress(address, port), false));
                }
                Collections.rotate(direct, -turn.getAndIncrement());
                routes.addAll(direct);
            } else if (secure || proxy.type() == Proxy.Type.SOCKS) {
                routes.add(new Route(proxy, InetSocketAddress.createUnresolved(host, port), false));
            } else {
                routes.add(new Route(Proxy.NO_PROXY, new InetSocketAddress(via.getHostString(), via.getPort()), true));
            }
        }
        return routes;
    }

    /** Adds TLS if the URL asks for it. SNI and the certificate check go by the name, not by the address. */
    Socket secure(Socket socket) throws IOException {
        if (!secure) {
            return socket;
        }
        SSLSocket secured = (SSLSocket) requireNonNullElseGet(tls, HttpsURLConnection::getDefaultSSLSocketFactory)
                .createSocket(socket, host, port, true);
        SSLParameters parameters = secured.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secured.setSSLParameters(parameters);
        secured.startHandshake();
        return secured;
    }

    byte[] request(Route route, String path, String accept) throws ServerException {
        return ("GET " + (route.forwarded ? uri.toString() : uri.getRawPath()) + path + " HTTP/1.1\r\n"
                        + "Host: " + uri.getRawAuthority() + "\r\n"
                        + "Accept: " + accept + "\r\n"
                        + "User-Agent: mintmark-client\r\n"
                        + "Cache-Control: no-cache\r\n"
                        + authorization()
                        + (route.forwarded ? proxyAuthorization : "")
                        + "\r\n")
                .getBytes(ISO_8859_1);
    }

    /** Asks the JVM's authenticator for the password that a proxy wants, and returns whether it is a new one. */
    boolean logInToProxy(InetSocketAddress proxy, String challenge) throws IOException {
        Matcher realm = REALM.matcher(challenge);
        PasswordAuthentication login = realm.find()
                ? Authenticator.requestPasswordAuthentication(
                        proxy.getHostString(),
                        proxy.getAddress(),
                        proxy.getPort(),
                        "http",
                        realm.group(1),
                        "basic",
                        uri.toURL(),
                        Authenticator.RequestorType.PROXY)
                : null;
        if (login == null) {
            return false;
        }
        String before = proxyAuthorization;
        byte[] pair = (login.getUserName() + ":" + new String(login.getPassword())).getBytes(ISO_8859_1);
        proxyAuthorization = "Proxy-Authorization: Basic " + Base64.getEncoder().encodeToString(pair) + "\r\n";
        return !proxyAuthorization.equals(before);
    }

    private String authorization() throws ServerException {
        try {
            return token == null ? "" : "Authorization: Bearer " + token(token.get()) + "\r\n";
        } catch (RuntimeException e) {
            throw new ServerException(ServerException.Kind.FAILED, "the token supplier failed: " + e, e);
        }
    }

    private static Matcher parse(String url) {
        try {
            Matcher parts = URL.matcher(new URI(url).toString());
            if (parts.matches() && port(parts, 0) <= 65_535) {
                return parts;
            }
        } catch (URISyntaxException e) {
            // Reported below, without any password.
        }
        throw new IllegalArgumentException(
                "'" + new RegistryUrl(url) + "' is not a box's URL; write it like http://HOST:7410");
    }

    private static int port(Matcher parts, int otherwise) {
        String port = parts.group("port");
        return port == null || port.isEmpty() ? otherwise : Integer.parseInt(port);
    }

    @Override
    public String toString() {
        return base;
    }
}
