package io.mintmark.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.Message;
import java.nio.ByteBuffer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** gRPC calls as Latin-1 text, for callers that no library would let misbehave. */
final class Http2Frames {
    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int SETTINGS = 4;
    private static final int END_STREAM = 1;
    private static final int END_HEADERS = 4;

    static final String PREFACE =
            "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + frame(SETTINGS, 0, 0, "") + frame(SETTINGS, 1, 0, "");

    private Http2Frames() {}

    /** A new connection's whole calls. */
    static String calls(int count, String method, String token, Message request) {
        String message = request.toByteString().toString(ISO_8859_1);
        return calls(count, method, token, "\0" + int32(message.length()) + message, END_STREAM);
    }

    /** A new connection's calls, each with the start of a long message. */
    static String unfinishedCalls(int count, String method, int bytes) {
        return calls(count, method, "", "\0" + int32(16_000) + "a".repeat(bytes), 0);
    }

    private static String calls(int count, String method, String token, String data, int flags) {
        String headers = header(":method", "POST")
                + header(":scheme", "http")
                + header(":path", "/" + method)
                + header(":authority", "localhost")
                + header("content-type", "application/grpc")
                + header("te", "trailers")
                + header("authorization", "Bearer " + token);
        return IntStream.range(0, count)
                .mapToObj(i -> frame(HEADERS, END_HEADERS, 2 * i + 1, headers) + frame(DATA, flags, 2 * i + 1, data))
                .collect(Collectors.joining("", PREFACE, ""));
    }

    private static String header(String name, String value) {
        return "\0" + (char) name.length() + name + (char) value.length() + value;
    }

    private static String frame(int type, int flags, int stream, String payload) {
        return int32(payload.length()).substring(1) + (char) type + (char) flags + int32(stream) + payload;
    }

    private static String int32(int value) {
        return new String(ByteBuffer.allocate(4).putInt(value).array(), ISO_8859_1);
    }
}
