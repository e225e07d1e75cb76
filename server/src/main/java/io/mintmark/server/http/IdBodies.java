package io.mintmark.server.http;

import io.netty.handler.codec.http.FullHttpResponse;

/** The ways to write new IDs into a response. */
enum IdBodies {
    JSON_ONE("{\"id\":\"", "", "\"}\n"),
    JSON_MANY("{\"ids\":[\"", "\",\"", "\"]}\n"),
    LINES("", "\n", "\n");

    private static final int MAX_DIGITS = 19;

    private final String before;
    private final String between;
    private final String after;

    IdBodies(String before, String between, String after) {
        this.before = before;
        this.between = between;
        this.after = after;
    }

    FullHttpResponse response(long[] ids) {
        StringBuilder body =
                new StringBuilder(before.length() + ids.length * (MAX_DIGITS + between.length()) + after.length());
        body.append(before).append(ids[0]);
        for (int i = 1; i < ids.length; i++) {
            body.append(between).append(ids[i]);
        }
        return Responses.ok(
                this == LINES ? Responses.TEXT : Responses.JSON,
                body.append(after).toString());
    }
}
