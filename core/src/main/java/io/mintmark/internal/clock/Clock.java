package io.mintmark.internal.clock;

/** A box's two clocks. Uniqueness depends on neither. */
public interface Clock {
    /** Unix time, which dates IDs. It may jump either way. */
    long wallMillis();

    /** Times every wait. Only differences mean anything, and it may stand still during a suspend. */
    long monotonicNanos();
}
