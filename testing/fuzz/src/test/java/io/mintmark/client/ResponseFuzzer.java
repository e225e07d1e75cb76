package io.mintmark.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.ProtocolException;
import java.util.List;

/** Once the client takes a response for whole, no later byte would have changed it. */
public final class ResponseFuzzer {
    public static final List<String> EXAMPLES = List.of(
            "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n1\nmore",
            "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2;a\r\n1\n\r\n0\r\nA: b\r\n\r\n",
            "HTTP/1.0 503 No\nConnection: close\n\n{}");

    private ResponseFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Response whole = parse(input, input.length, true);
        for (int length = 0; length <= input.length; length += 1 + input.length / 64) {
            Response early = parse(input, length, false);
            if (early != null) {
                assertThat(early.status()).isEqualTo(whole.status());
                assertThat(early.body()).isEqualTo(whole.body());
                assertThat(length == input.length || !whole.keepsConnection()).isTrue();
            }
        }
    }

    private static Response parse(byte[] input, int length, boolean ended) {
        try {
            return Response.parse(input, length, ended);
        } catch (ProtocolException notHttp) {
            return null;
        }
    }
}
