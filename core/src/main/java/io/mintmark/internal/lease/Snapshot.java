package io.mintmark.internal.lease;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a registry looked like, read in the order of these fields. So a missing header went missing after the fence was
 * written, the era is no older than either, and the clock is later than any loss that the others show.
 */
record Snapshot(
        @Nullable String fenceText,
        @Nullable Fence fence,
        @Nullable String headerText,
        String era,
        ClockReading clock) {

    /** With {@code ifNoHeader}, a snapshot at an empty store ends before the era, for which a store may write a record. */
    static void take(StoreCalls store, Consumer<Snapshot> then, @Nullable Runnable ifNoHeader) {
        store.read(
                Fence.KEY,
                fenceText -> store.read(Header.KEY, headerText -> {
                    Fence fence = Fence.parse(fenceText);
                    if (headerText == null && ifNoHeader != null) {
                        ifNoHeader.run();
                        return;
                    }
                    store.era(
                            fence == null ? "" : fence.era(),
                            era -> store.clock(
                                    clock -> then.accept(new Snapshot(fenceText, fence, headerText, era, clock))));
                }));
    }
}
