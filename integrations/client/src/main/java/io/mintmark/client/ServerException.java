package io.mintmark.client;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.Refusal;
import java.net.UnknownHostException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why one server gave no answer that the client can use. */
final class ServerException extends Exception {
    private static final long serialVersionUID = 1;
    private static final int MAX_MESSAGE_LENGTH = 400;

    enum Kind {
        /** It refused, could not be reached, or gave a wrong answer. */
        FAILED,
        /** It may yet answer: it may only be far away, or this process may have paused. */
        SLOW,
        /** A kept connection had been closed, as servers do with idle ones. */
        HUNG_UP,
        /** It turned down the token. */
        UNAUTHORIZED,
        /** It could mint the same IDs as another box. */
        CONFLICT,
        /** It is too early to tell a failover of its registry from a live copy. */
        IN_DOUBT
    }

    final Kind kind;

    /** The box's own reason, if it refused. */
    final Refusal.@Nullable Reason reason;

    ServerException(String message) {
        this(Kind.FAILED, message, null);
    }

    ServerException(Kind kind, String message, @Nullable Throwable cause) {
        this(kind, null, message, cause);
    }

    /** The text may come from the other side, and is bound for a log. */
    private ServerException(Kind kind, Refusal.@Nullable Reason reason, String message, @Nullable Throwable cause) {
        super(
                message.replaceAll("\\p{Cc}", " ").replaceFirst("(.{" + MAX_MESSAGE_LENGTH + "}).+", "$1..."),
                cause,
                false,
                false);
        this.kind = kind;
        this.reason = reason;
    }

    /** An error that a box reported. */
    static ServerException reported(String code, String detail) {
        Refusal.Reason reason = Stream.of(Refusal.Reason.values())
                .filter(known -> known.toString().equals(code))
                .findFirst()
                .orElse(null);
        Kind kind = code.equals("unauthorized") ? Kind.UNAUTHORIZED : Kind.FAILED;
        return new ServerException(kind, reason, code + ": " + detail, null);
    }

    static ServerException causedBy(Throwable cause) {
        String message = cause instanceof UnknownHostException
                ? "unknown host"
                : requireNonNullElse(cause.getMessage(), cause.toString());
        return new ServerException(Kind.FAILED, message, cause);
    }
}
