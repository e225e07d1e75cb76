package io.mintmark.server.resp;

import com.google.common.base.CharMatcher;
import io.mintmark.Refusal;

/** Replies as Latin-1 text. These forms are the same in versions 2 and 3 of the protocol. */
final class Replies {
    static final String OK = "+OK\r\n";
    static final String EMPTY_ARRAY = "*0\r\n";

    private static final int MAX_ID_REPLY_LENGTH = 26;

    private static final CharMatcher UNPRINTABLE = CharMatcher.inRange(' ', '~').negate();

    private Replies() {}

    static String bulk(String text) {
        return "$" + text.length() + "\r\n" + text + "\r\n";
    }

    /** IDs are bulk strings, since JavaScript clients round an integer reply. */
    static String ids(long[] ids) {
        StringBuilder reply = new StringBuilder(MAX_ID_REPLY_LENGTH * (ids.length + 1))
                .append('*')
                .append(ids.length)
                .append("\r\n");
        for (long id : ids) {
            String digits = Long.toString(id);
            reply.append('$')
                    .append(digits.length())
                    .append("\r\n")
                    .append(digits)
                    .append("\r\n");
        }
        return reply.toString();
    }

    static String error(String message) {
        return "-" + UNPRINTABLE.replaceFrom(message, '?') + "\r\n";
    }

    static boolean isRefusal(String reply) {
        return reply.startsWith("-TRYAGAIN");
    }

    static String refusal(Refusal refusal) {
        return error("TRYAGAIN " + refusal.reason() + " " + refusal.detail());
    }
}
