package io.mintmark.lease;

import io.mintmark.Alarm;

/** What a step of the lease machine wants done. */
sealed interface Effect {
    record Send(long requestId, Request request) implements Effect {}

    record Log(String message) implements Effect {}

    /** The lane has this trouble, perhaps not for the first time. */
    record Raise(Alarm.Kind kind, String message) implements Effect {}

    /** The lane does not have this trouble. */
    record Clear(Alarm.Kind kind) implements Effect {}
}
