package io.mintmark;

/** A batch that is minted without ever blocking, for event loops. One thread at a time may use it. */
public interface PendingIds {
    /**
     * Mints as much of the rest as can be had at once.
     *
     * @return 0 if the batch is complete, or else the nanoseconds after which to call again
     * @throws IdUnavailableException on a refusal
     */
    long advance();
}
