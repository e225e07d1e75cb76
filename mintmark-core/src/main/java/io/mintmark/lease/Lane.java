package io.mintmark.lease;

import io.mintmark.Refusal;
import io.mintmark.mint.Grant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of the lease machine for one of a box's node ids.
 *
 * @param requestId names the only request whose reply counts
 * @param sinceNanos when that request was sent or, at rest, when the next attempt is due
 * @param header the last header that admitted this box
 * @param lostGrants grants of lost leases: they were confirmed, so they are still this box's to use
 * @param hindrance why the last attempt failed, or null if it succeeded
 */
record Lane(
        Phase phase,
        long requestId,
        long sinceNanos,
        ClockGate gate,
        @Nullable Header header,
        @Nullable Tenure tenure,
        List<Grant> lostGrants,
        @Nullable Hindrance hindrance,
        @Nullable Long closedAtMillis) {

    /** What a lane waits for. */
    enum Phase {
        RESTING,
        READING_CLOCK,
        READING_HEADER,
        DATING_HEADER,
        CREATING_HEADER,
        LISTING,
        WRITING,
        RESOLVING,
        FINISHED
    }

    /** A failed attempt. If it is {@code permanent}, somebody has to mend something. */
    record Hindrance(Refusal refusal, boolean permanent) {}

    static Lane startingAt(long nanos) {
        return new Lane(Phase.RESTING, 0, nanos, ClockGate.UNSET, null, null, List.of(), null, null);
    }

    /** The grant of the lease that the lane holds. */
    @Nullable
    Grant grant() {
        return tenure == null ? null : tenure.grant();
    }
}
