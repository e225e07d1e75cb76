package io.mintmark;

import java.time.Instant;

/**
 * A registry waits until every grant that its store may have forgotten has ended. Meanwhile running boxes keep their
 * node ids, a new box gets one spare id, and a pinned one waits.
 *
 * @param until when the wait ends, by the store's clock
 * @param reason why the store may have forgotten, in words for people
 */
public record Settling(Instant until, String reason) {
    @Override
    public String toString() {
        return "the registry is settling until " + until + ", because " + reason;
    }
}
