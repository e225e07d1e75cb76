package io.mintmark.lease;

/** What happens to a lane. */
sealed interface Event {
    /** Time has passed. {@code hurried} says that a caller is waiting for a grant. */
    record Tick(boolean hurried) implements Event {}

    record Answer(long requestId, Reply reply) implements Event {}

    /** The mint is closed, and took no ID after this millisecond. */
    record Close(long lastMintedMillis) implements Event {}
}
