package io.mintmark.internal.admin;

import io.mintmark.Registry.Description;
import io.mintmark.RegistryException;
import io.mintmark.internal.lease.Fence;
import io.mintmark.internal.lease.Header;
import io.mintmark.internal.lease.RegistryState;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads and changes a registry's records for an operator, who waits for each answer. */
public record Records(Store store) {
    private static final int MAX_TRIES = 10;

    /** Returns the value to write, or null to write nothing. */
    public interface Change {
        @Nullable
        String of(@Nullable String stored) throws StoreException;
    }

    public RegistryState state() throws StoreException {
        return RegistryReader.registry(store.read(Header.KEY), store.read(Fence.KEY));
    }

    public Description describe() throws StoreException {
        return RegistryReader.describe(state(), store.clockMillis());
    }

    public void update(String key, Change change) throws StoreException {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            String stored = store.read(key);
            String next = change.of(stored);
            if (next == null || next.equals(stored) || store.compareAndSet(key, stored, next)) {
                return;
            }
        }
        throw new RegistryException("its record " + key + " keeps changing; try again");
    }

    /** Changes the fence, if there is one. */
    void updateFence(UnaryOperator<Fence> change) throws StoreException {
        update(Fence.KEY, stored -> {
            Fence fence = Fence.parse(stored);
            return fence == null ? null : change.apply(fence).encode();
        });
    }
}
