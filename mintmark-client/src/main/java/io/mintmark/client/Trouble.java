package io.mintmark.client;

import io.mintmark.Refusal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Why one box gave no answer that the client can use. */
final class Trouble extends Exception {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_MESSAGE = 400;

    /** The box's own reason, if it refused. */
    final Refusal.@Nullable Reason reason;

    /** Whether the box turned down the token. */
    final boolean unauthorized;

    Trouble(String message) {
        this("", message);
    }

    /** The text may come from the other side, and is bound for a log. */
    Trouble(String code, String detail) {
        super(
                (code.isEmpty() ? detail : code + ": " + detail)
                        .replaceAll("\\p{Cc}", " ")
                        .replaceFirst("(.{" + LONGEST_MESSAGE + "}).+", "$1..."),
                null,
                false,
                false);
        reason = Stream.of(Refusal.Reason.values())
                .filter(known -> known.toString().equals(code))
                .findFirst()
                .orElse(null);
        unauthorized = code.equals("unauthorized");
    }
}
