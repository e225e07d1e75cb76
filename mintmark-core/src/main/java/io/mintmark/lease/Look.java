package io.mintmark.lease;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a registry looked like, read in the order of these fields. So a missing header went missing after the fence was
 * written, the era is no older than either, and the clock is later than any loss that the others show.
 */
record Look(
        @Nullable String fenceText,
        @Nullable Fence fence,
        @Nullable String headerText,
        String era,
        ClockReading clock) {

    static void take(StoreCalls store, Consumer<Look> then) {
        store.read(Fence.KEY, fenceText -> {
            Fence fence = Fence.parse(fenceText);
            store.read(
                    Header.KEY,
                    headerText -> store.era(
                            fence == null ? "" : fence.era(),
                            era -> store.clock(
                                    clock -> then.accept(new Look(fenceText, fence, headerText, era, clock)))));
        });
    }
}
