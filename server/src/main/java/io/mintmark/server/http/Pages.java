package io.mintmark.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;

/** The fixed documents. They are loaded when the first is asked for. */
final class Pages {
    private static final AsciiString HTML = AsciiString.cached("text/html; charset=utf-8");
    private static final String OPEN_API = resource("openapi.json");
    private static final String STYLE = resource("status.css");
    private static final String SCRIPT = resource("status.js");
    private static final String STATUS = resource("status.html")
            .replace("<style></style>", "<style>" + STYLE + "</style>")
            .replace("<script></script>", "<script>" + SCRIPT + "</script>");
    // The browser runs this one script, and talks to this box alone.
    private static final String POLICY = "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; "
            + "frame-ancestors 'none'; style-src " + digest(STYLE) + "; script-src " + digest(SCRIPT);

    private Pages() {}

    static FullHttpResponse status() {
        FullHttpResponse page = Responses.ok(HTML, STATUS);
        page.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY);
        return page;
    }

    static FullHttpResponse openApi() {
        return Responses.ok(Responses.JSON, OPEN_API);
    }

    private static String digest(String text) {
        return "'sha256-"
                + Base64.getEncoder()
                        .encodeToString(Hashing.sha256().hashString(text, UTF_8).asBytes()) + "'";
    }

    /** A browser reads Windows line ends as plain ones before it takes the digest. */
    private static String resource(String name) {
        try (InputStream in = requireNonNull(Pages.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
