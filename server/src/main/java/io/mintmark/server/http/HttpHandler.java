package io.mintmark.server.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.Refusal;
import io.mintmark.server.net.ConnectionHandler;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One HTTP connection: gathers each request, enforces the size limits, and keeps the connection alive or not. */
final class HttpHandler extends ConnectionHandler {

    // A caller that a balancer has just sent here would only be sent here again.
    private static final long MAX_LIFE_WHILE_DRAINING_NANOS = SECONDS.toNanos(1);

    private final Routes routes;
    private final IdService service;
    private @Nullable HttpRequest arriving;
    private long bodyBytes;
    private HttpResponseStatus tooLarge = HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;

    HttpHandler(Routes routes, IdService service) {
        this.service = service;
        this.routes = routes;
    }

    @Override
    protected void addCodec(ChannelPipeline pipeline) {
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(Limits.LINE_BYTES)
                .setMaxHeaderSize(Limits.HEADER_BYTES);
        pipeline.addLast(new HttpResponseEncoder(), new HttpRequestDecoder(limits) {
            @Override
            protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws Exception {
                int before = in.readableBytes();
                super.decode(context, in, out);
                parsed(before - in.readableBytes());
            }
        });
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            if (message instanceof HttpObject part && part.decoderResult().isFailure()) {
                rejectMalformed(part.decoderResult().cause());
                return;
            }
            if (message instanceof HttpRequest request) {
                begin(request);
            }
            if (message instanceof HttpContent content && arriving != null) {
                receive(arriving, content);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void begin(HttpRequest request) {
        arriving = request;
        bodyBytes = 0;
        if (HttpUtil.getContentLength(request, 0L) > Limits.BODY_BYTES) {
            rejectBody();
        } else if (HttpUtil.is100ContinueExpected(request)) {
            enqueueInterim(() ->
                    completedFuture(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE)));
        }
    }

    /** No route reads a body, so it is only counted. */
    private void receive(HttpRequest request, HttpContent content) {
        bodyBytes += content.content().readableBytes();
        if (bodyBytes > Limits.BODY_BYTES) {
            rejectBody();
        } else if (content instanceof LastHttpContent) {
            arriving = null;
            boolean leaving = service.isDraining() && connection().ageNanos() > MAX_LIFE_WHILE_DRAINING_NANOS;
            if (HttpUtil.isKeepAlive(request) && !leaving) {
                enqueue(() -> respond(request, true));
            } else {
                enqueueLast(() -> respond(request, false));
            }
        }
    }

    private CompletableFuture<FullHttpResponse> respond(HttpRequest request, boolean keepAlive) {
        // A reply that has to wait does not keep the request in memory.
        HttpVersion version = request.protocolVersion();
        boolean headersOnly = request.method().equals(HttpMethod.HEAD);
        return routes.respond(request, connection())
                .thenCompose(response -> service.isRefusing() ? sendAway(response) : completedFuture(response))
                .thenApply(response -> {
                    if (headersOnly) {
                        response.content().clear();
                    }
                    if (!keepAlive || isLastRequest()) {
                        HttpUtil.setKeepAlive(response, false);
                    } else if (!version.isKeepAliveDefault()) {
                        HttpUtil.setKeepAlive(response.headers(), version, true);
                    }
                    return response;
                });
    }

    private void rejectMalformed(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            rejectLarge(
                    HttpResponseStatus.REQUEST_URI_TOO_LONG,
                    "the request line is longer than " + Limits.LINE_BYTES + " bytes");
        } else if (cause instanceof TooLongHttpHeaderException) {
            rejectLarge(
                    HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "the headers are longer than " + Limits.HEADER_BYTES + " bytes");
        } else {
            reject(Rejections.Cause.MALFORMED, "this is not a well-formed HTTP/1.1 request");
        }
    }

    private void rejectBody() {
        rejectLarge(
                HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                "the body is longer than " + Limits.BODY_BYTES + " bytes; no route needs one");
    }

    private void rejectLarge(HttpResponseStatus status, String detail) {
        tooLarge = status;
        reject(Rejections.Cause.TOO_LARGE, detail);
    }

    @Override
    protected Object closingReply(Rejections.Cause cause, String detail) {
        FullHttpResponse response = switch (cause) {
            case TOO_MUCH_MEMORY -> Responses.refusal(new Refusal(Refusal.Reason.OVERLOADED, detail));
            case TOO_SLOW -> Responses.badRequest(HttpResponseStatus.REQUEST_TIMEOUT, detail);
            case TOO_LARGE -> Responses.badRequest(tooLarge, detail);
            default -> Responses.badRequest(HttpResponseStatus.BAD_REQUEST, detail);
        };
        HttpUtil.setKeepAlive(response, false);
        return response;
    }
}
