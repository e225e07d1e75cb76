package io.mintmark.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections.Cause;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads commands: each is an array of bulk strings, or one line of words. Netty's decoder, which is for any message of
 * the protocol, spent a fifth of a pipeline's time, and its aggregators reserve whatever size a caller announces.
 */
final class CommandReader {
    /** Why nothing more can be read. It quotes nothing that the caller sent. */
    static final class InvalidCommandException extends Exception {
        private static final long serialVersionUID = 1;
        final Cause kind;

        private InvalidCommandException(Cause kind, String detail) {
            super(detail, null, false, false);
            this.kind = kind;
        }
    }

    private static final int INCOMPLETE = -1;
    private static final int MAX_DIGITS = 10;

    private List<String> words = List.of();
    private int missing;

    /** Returns the words of the next command, none for a blank line, or null if more bytes have to come first. */
    @Nullable
    List<String> read(ByteBuf in) throws InvalidCommandException {
        if (missing == 0) {
            if (in.getByte(in.readerIndex()) != '*') {
                return readLine(in);
            }
            int count = readSize(in, '*', Limits.ARGUMENTS, "arguments");
            if (count == INCOMPLETE) {
                return null;
            }
            require(count > 0);
            missing = count;
            words = new ArrayList<>(count);
        }
        for (; missing > 0; missing--) {
            int start = in.readerIndex();
            int length = readSize(in, '$', Limits.ARGUMENT_BYTES, "bytes in an argument");
            if (length == INCOMPLETE || !in.isReadable(length + 2)) {
                in.readerIndex(start);
                return null;
            }
            words.add(in.readString(length, ISO_8859_1));
            require(in.readByte() == '\r' && in.readByte() == '\n');
        }
        return words;
    }

    private static @Nullable List<String> readLine(ByteBuf in) throws InvalidCommandException {
        int length = in.bytesBefore((byte) '\n');
        requireAtMost((length < 0 ? in.readableBytes() : length) - "\r".length(), Limits.LINE_BYTES, "bytes in a line");
        if (length < 0) {
            return null;
        }
        String line = in.readString(length + 1, ISO_8859_1).strip();
        return line.isEmpty() ? List.of() : List.of(line.split("\\s+", Limits.ARGUMENTS));
    }

    /** Reads a whole line such as {@code $6}, or else nothing. */
    private static int readSize(ByteBuf in, char type, int most, String what) throws InvalidCommandException {
        int start = in.readerIndex();
        long size = 0;
        for (int digits = 0; in.isReadable(digits + "$\r\n".length()); digits++) {
            byte next = in.getByte(start + 1 + digits);
            if (next == '\r') {
                require(in.getByte(start) == type && digits > 0 && in.getByte(start + 2 + digits) == '\n');
                requireAtMost(size, most, what);
                in.skipBytes(digits + "$\r\n".length());
                return (int) size;
            }
            require(next >= '0' && next <= '9' && digits < MAX_DIGITS);
            size = 10 * size + next - '0';
        }
        return INCOMPLETE;
    }

    private static void requireAtMost(long size, int limit, String what) throws InvalidCommandException {
        if (size > limit) {
            throw new InvalidCommandException(Cause.TOO_LARGE, "more than " + limit + " " + what);
        }
    }

    private static void require(boolean wellFormed) throws InvalidCommandException {
        if (!wellFormed) {
            throw new InvalidCommandException(
                    Cause.MALFORMED,
                    "this is not a well-formed command, which is an array of bulk strings or one line");
        }
    }
}
