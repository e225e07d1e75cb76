package io.mintmark.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.grpc.health.v1.HealthCheckRequest;
import io.mintmark.server.service.Limits;
import io.mintmark.v1.StreamIdsRequest;
import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.util.Random;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/** The ways in which a connection holds on to a box. Each sends its bytes once, and never reads. */
enum Abuse {
    IDLE,
    HALF_SENT_HEADERS,
    HALF_SENT_HEADERS_AFTER_A_REQUEST,
    HALF_SENT_COMMAND,
    HALF_SENT_CALLS,
    UNREAD_RESPONSES,
    UNREAD_REPLIES,
    UNREAD_STREAMS,
    WATCHES,
    UNFINISHED_HANDSHAKE;

    static final String TOKEN = "secret";
    private static final String WATCH = "grpc.health.v1.Health/Watch";

    int port(FullBox box, Random random) {
        return switch (this) {
            case HALF_SENT_HEADERS, HALF_SENT_HEADERS_AFTER_A_REQUEST, UNREAD_RESPONSES ->
                box.http().port();
            case HALF_SENT_COMMAND, UNREAD_REPLIES -> box.respPort();
            case HALF_SENT_CALLS, UNREAD_STREAMS, WATCHES -> box.grpcPort();
            case IDLE, UNFINISHED_HANDSHAKE -> box.ports().get(random.nextInt(3));
        };
    }

    /** At scale 1 each stays just inside the limits. */
    String bytes(int scale) {
        int calls = scale * Limits.CALLS_PER_GRPC_CONNECTION;
        String request = "GET /v1/ids?count=10000 HTTP/1.1\r\nAuthorization: Bearer " + TOKEN + "\r\n\r\n";
        return switch (this) {
            case IDLE -> "";
            case HALF_SENT_HEADERS -> "GET /v1/id HTTP/1.1\r\n" + "a:\r\n".repeat(scale * 3750);
            case HALF_SENT_HEADERS_AFTER_A_REQUEST ->
                "GET /livez HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\n" + "a:\r\n".repeat(scale * 240);
            case HALF_SENT_COMMAND -> "*32\r\n" + ("$1024\r\n" + "a".repeat(1024) + "\r\n").repeat(scale * 31);
            case HALF_SENT_CALLS -> Http2Frames.unfinishedCalls(calls, WATCH, 400);
            case UNREAD_RESPONSES -> request.repeat(scale * 100);
            case UNREAD_REPLIES ->
                "AUTH " + TOKEN + "\r\n" + ("NEXTIDS 10000\r\n" + "a\n".repeat(200)).repeat(scale * 30);
            case UNREAD_STREAMS ->
                Http2Frames.calls(
                        calls,
                        "mintmark.v1.IdService/StreamIds",
                        TOKEN,
                        StreamIdsRequest.newBuilder()
                                .setCount(Long.MAX_VALUE)
                                .setBatchSize(Limits.COUNT)
                                .build());
            case WATCHES -> Http2Frames.calls(calls, WATCH, "", HealthCheckRequest.getDefaultInstance());
            case UNFINISHED_HANDSHAKE -> clientHello();
        };
    }

    private static String clientHello() {
        try {
            SSLEngine engine = SSLContext.getDefault().createSSLEngine();
            engine.setUseClientMode(true);
            ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
            engine.wrap(ByteBuffer.allocate(0), hello);
            return ISO_8859_1.decode(hello.flip()).toString();
        } catch (NoSuchAlgorithmException | SSLException e) {
            throw new AssertionError(e);
        }
    }
}
