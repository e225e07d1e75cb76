package io.mintmark;

import io.mintmark.internal.result.Results;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A box at one moment. */
public final class Status {
    private final Results.Status fields;

    /** Not API: only Mintmark makes one. */
    public Status(Results.Status fields) {
        this.fields = fields;
    }

    /** Why the box cannot mint, or null if it can. */
    public @Nullable Refusal refusal() {
        return fields.refusal();
    }

    /** Its data centre, 0 or 1. */
    public int datacenter() {
        return fields.datacenter();
    }

    /** The node ids whose leases have not run out, in ascending order. */
    public List<Integer> nodeIds() {
        return fields.nodeIds();
    }

    /** The name under which it holds them. */
    public String holder() {
        return fields.holder();
    }

    /** The random name of its registry, or null until it has reached one. */
    public @Nullable String registryId() {
        return fields.registryId();
    }

    /** The last millisecond granted to it, or null if it has no grant. */
    public @Nullable Instant mintUntil() {
        return fields.mintUntil();
    }

    /** How long it could go on with no renewal. */
    public Duration leaseRemaining() {
        return fields.leaseRemaining();
    }

    /** The whole length of its lease. */
    public Duration lease() {
        return fields.lease();
    }

    /** How far its clock is ahead of the store's, or null if it has not read that clock; etcd and Kubernetes round theirs down to a second. */
    public @Nullable Duration clockOffset() {
        return fields.clockOffset();
    }

    /** Where its registry is, with no password. */
    public String registry() {
        return fields.registry();
    }

    /** The registry's era when the box last looked, or null until it has. */
    public @Nullable Era era() {
        return fields.era();
    }

    /** When its registry was created, or created again after a wipe; null if that is not known. */
    public @Nullable Instant registryCreated() {
        return fields.registryCreated();
    }

    /** Why its registry is settling and until when, or null if it is not. */
    public @Nullable Settling settling() {
        return fields.settling();
    }

    /** Whether it can mint. */
    public boolean ready() {
        return refusal() == null;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Status that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
