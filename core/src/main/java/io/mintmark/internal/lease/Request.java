package io.mintmark.internal.lease;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import org.jspecify.annotations.Nullable;

/** One call of a {@link Store}, as a value. */
public sealed interface Request {
    record Read(String key) implements Request {}

    record Swap(String key, @Nullable String expected, String value) implements Request {}

    record ListAll() implements Request {}

    record ReadEra(String last) implements Request {}

    record ReadClock() implements Request {}

    /** Makes the call. Whatever exception the store throws, the outcome is a reply. */
    default Reply sendTo(Store store) {
        try {
            if (this instanceof Read read) {
                return new Reply.Value(store.read(read.key));
            }
            if (this instanceof Swap swap) {
                return new Reply.Swapped(store.compareAndSet(swap.key, swap.expected, swap.value));
            }
            if (this instanceof ReadEra read) {
                String era = store.era(read.last);
                return Fence.ERA.matcher(era).matches()
                        ? new Reply.Era(era)
                        : new Reply.Failure(
                                "a store's era is at most 200 printable ASCII characters, with no space", true);
            }
            return this instanceof ListAll ? new Reply.Listing(store.list()) : new Reply.Time(store.clockMillis());
        } catch (StoreException e) {
            return new Reply.Failure(String.valueOf(e.getMessage()), e.isPermanent(), e);
        } catch (RuntimeException e) {
            // A driver's bug is one more unknown outcome, and must not end the renewals.
            StoreException masked = StoreException.temporary(e.toString(), e);
            return new Reply.Failure(String.valueOf(masked.getMessage()), false, masked.getCause());
        } catch (LinkageError e) {
            return new Reply.Failure("a library that the store needs is missing, or of another version: " + e, true, e);
        }
    }
}
