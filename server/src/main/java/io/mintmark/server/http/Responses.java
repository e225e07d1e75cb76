package io.mintmark.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.mintmark.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import java.util.List;

/** Makes every response, so that each carries {@code no-store}: a cached ID is a duplicate. */
final class Responses {
    static final AsciiString JSON = HttpHeaderValues.APPLICATION_JSON;
    static final AsciiString TEXT = AsciiString.cached("text/plain; charset=utf-8");
    static final AsciiString PROMETHEUS = AsciiString.cached("text/plain; version=0.0.4; charset=utf-8");
    private static final AsciiString PROBLEM = AsciiString.cached("application/problem+json");

    private Responses() {}

    static FullHttpResponse ok(AsciiString type, String body) {
        return of(HttpResponseStatus.OK, type, body);
    }

    static FullHttpResponse json(JsonObject body) {
        return ok(JSON, body + "\n");
    }

    static FullHttpResponse refusal(Refusal refusal) {
        FullHttpResponse response =
                problem(HttpResponseStatus.SERVICE_UNAVAILABLE, refusal.reason().toString(), refusal.detail());
        response.headers().setInt(HttpHeaderNames.RETRY_AFTER, 1);
        return response;
    }

    static FullHttpResponse unauthorized() {
        FullHttpResponse response = problem(
                HttpResponseStatus.UNAUTHORIZED,
                "unauthorized",
                "send this box's token as 'Authorization: Bearer TOKEN', or as the Basic password");
        response.headers()
                .add(
                        HttpHeaderNames.WWW_AUTHENTICATE,
                        List.of("Bearer realm=\"mintmark\"", "Basic realm=\"mintmark\""));
        return response;
    }

    static FullHttpResponse badRequest(HttpResponseStatus status, String detail) {
        return problem(status, "bad_request", detail);
    }

    /** An error as RFC 9457 has it. */
    static FullHttpResponse problem(HttpResponseStatus status, String code, String detail) {
        JsonObject body = new JsonObject();
        body.addProperty("title", status.reasonPhrase());
        body.addProperty("status", status.code());
        body.addProperty("code", code);
        body.addProperty("detail", detail);
        return of(status, PROBLEM, body + "\n");
    }

    private static FullHttpResponse of(HttpResponseStatus status, AsciiString type, String body) {
        byte[] bytes = body.getBytes(UTF_8);
        ByteBuf content = ByteBufAllocator.DEFAULT.ioBuffer(bytes.length).writeBytes(bytes);
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, content);
        response.headers()
                .add(HttpHeaderNames.CONTENT_TYPE, type)
                .add(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_STORE)
                .addInt(HttpHeaderNames.CONTENT_LENGTH, bytes.length);
        return response;
    }
}
