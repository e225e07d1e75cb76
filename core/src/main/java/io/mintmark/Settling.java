package io.mintmark;

import io.mintmark.internal.result.Results;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A registry waits until every grant that its store may have forgotten has ended. Meanwhile running boxes keep their
 * node ids, a new box gets one spare id, and a pinned one waits. */
public final class Settling {
    private final Results.Settling fields;

    /** Not API: only Mintmark makes one. */
    public Settling(Results.Settling fields) {
        this.fields = fields;
    }

    /** When the wait ends, by the store's clock. */
    public Instant until() {
        return fields.until();
    }

    /** Why the store may have forgotten, in words for people. */
    public String reason() {
        return fields.reason();
    }

    @Override
    public String toString() {
        return "the registry is settling until " + until() + ", because " + reason();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settling that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }
}
