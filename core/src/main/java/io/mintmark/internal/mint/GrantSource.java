package io.mintmark.internal.mint;

import io.mintmark.Refusal;
import org.jspecify.annotations.Nullable;

/** Where a mint's grants come from. */
public interface GrantSource {
    /**
     * Asks for a grant that covers the present, without blocking.
     *
     * @return why none is to be expected soon, or null if one is worth waiting for
     */
    @Nullable
    Refusal requestGrant();

    /** Why the mint is closed. */
    default String closedReason() {
        return "this box is closed";
    }
}
