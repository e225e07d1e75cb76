package io.mintmark.internal.lease;

import static java.util.Objects.requireNonNull;

import io.mintmark.RegistryException;
import io.mintmark.Settling;
import io.mintmark.internal.lease.Fence.Cause;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the store may have forgotten, fences the registry, and puts back what this box knows of the header.
 *
 * <p>The invariant: a fence that is {@linkplain #isCurrent current} was dated after every loss that the snapshot shows. The
 * {@link ClockGate} keeps each grant within the settling time of the store's clock, so all that was lost has ended when
 * the fence does.
 */
final class Fencer {
    private static final int MAX_ERAS = 16;
    private static final long NEVER = Long.MIN_VALUE;

    private final Context context;
    private final LeaseConfig config;
    private final boolean forOperator;

    // A box fences once for each era. Otherwise a proxy in front of several servers would keep it fencing for ever.
    private final Deque<String> fencedEras = new ArrayDeque<>();
    private @Nullable RegistryState known;
    private @Nullable String knownHeaderText;
    private long knownAtMillis;
    private long lostAfterMillis = NEVER;

    /** An operator, unlike a box, is trusted to know that an empty store is new. */
    Fencer(Context context, boolean forOperator) {
        this.context = context;
        this.config = context.config;
        this.forOperator = forOperator;
    }

    /** The registry when it was last found in order, or null before that. */
    @Nullable
    RegistryState known() {
        return known;
    }

    /** Says that the store lost a write after this time on its clock, whatever its era says. */
    void noteLoss(long afterMillis) {
        lostAfterMillis = Math.max(lostAfterMillis, afterMillis);
    }

    boolean hasKnownHeader(Snapshot snapshot) {
        return known != null && Objects.equals(knownHeaderText, snapshot.headerText());
    }

    boolean isCurrent(Snapshot snapshot) {
        Fence fence = snapshot.fence();
        return fence != null && fence.isDated() && causeToFence(snapshot) == null;
    }

    /**
     * Makes the one write that the registry needs next, and then runs {@code lookAgain}.
     *
     * @return false if it needs none, or none that can be made by a disputed clock
     * @throws RegistryException if the registry is not this box's
     */
    boolean repair(Snapshot snapshot, Runnable takeSnapshot) {
        RegistryState found = snapshot.headerText() == null
                ? null
                : RegistryState.of(Header.parse(snapshot.headerText()), snapshot.fence());
        if (found != null) {
            requireOwn(found);
        }
        Cause cause = causeToFence(snapshot);
        if (cause == Cause.CREATED && (forOperator || assumesNew())) {
            context.store.list(listing -> mark(snapshot, null, cause, birthMillis(snapshot, listing), takeSnapshot));
            return true;
        } else if (cause != null) {
            mark(snapshot, found, cause, found == null ? 0 : found.fence().birthMillis(), takeSnapshot);
            return true;
        }
        noteFenced(snapshot.era());
        Fence fence = requireNonNull(snapshot.fence());
        boolean disputed = snapshot.clock().isDisputed(config.leaseMillis());
        if (disputed && !fence.isDated()) {
            return false;
        } else if (hasFalseBirth(fence)) {
            context.store.swap(
                    Fence.KEY, snapshot.fenceText(), fence.withoutBirth().encode(), done -> takeSnapshot.run());
        } else if (found == null) {
            createHeader(snapshot, fence, takeSnapshot);
        } else if (!found.header().equals(restored(found))) {
            context.store.swap(
                    Header.KEY, snapshot.headerText(), restored(found).encode(), done -> takeSnapshot.run());
        } else if (!fence.isDated()) {
            Fence dated = isKnownNew(fence)
                    ? fence.settled()
                    : fence.dated(snapshot.clock().storeMillis(), found.header());
            context.store.swap(Fence.KEY, snapshot.fenceText(), dated.encode(), done -> takeSnapshot.run());
        } else if (isTooShort(fence)) {
            mark(snapshot, found, Cause.LOST_WRITE, fence.birthMillis(), takeSnapshot);
        } else {
            accept(found, snapshot);
            return false;
        }
        return true;
    }

    private @Nullable Cause causeToFence(Snapshot snapshot) {
        Fence fence = snapshot.fence();
        boolean newEra = fence == null || !(fence.era().equals(snapshot.era()) || fencedEras.contains(snapshot.era()));
        if (snapshot.headerText() == null) {
            boolean beingCreated = fence != null
                    && !newEra
                    && !fence.isDated()
                    && fence.cause().followsEmptyStore();
            return beingCreated ? null : known == null && fence == null ? Cause.CREATED : Cause.WIPED;
        }
        if (fence == null) {
            return Cause.UNCHECKED;
        }
        if (!fence.isDated()) {
            return !newEra ? null : fence.cause().followsEmptyStore() ? Cause.WIPED : Cause.NEW_ERA;
        }
        if (fence.fromMillis() <= lostAfterMillis) {
            return Cause.LOST_WRITE;
        }
        return isMisdated(fence, snapshot.clock()) ? Cause.MISDATED : newEra ? Cause.NEW_ERA : null;
    }

    private boolean isMisdated(Fence fence, ClockReading clock) {
        return fence.fromMillis() > clock.storeMillis() + ClockGate.toleranceMillis(config.leaseMillis())
                && !clock.isDisputed(config.leaseMillis());
    }

    /** Whoever dated a new fence may have gone by a header that lacked the longest lease. */
    private boolean isTooShort(Fence fence) {
        return known != null
                && fence.token() != known.fence().token()
                && fence.untilMillis() - fence.fromMillis() < fence.lengthMillis(known.header());
    }

    /** Having known a registry here, a box knows that the store is not new, whatever it was told to assume. */
    private boolean isKnownNew(Fence fence) {
        return fence.cause() == Cause.CREATED && known == null && assumesNew();
    }

    private boolean assumesNew() {
        return config.ifEmpty() == LeaseConfig.IfEmpty.ASSUME_NEW || config.localStore();
    }

    /** Just before both clocks, so that the first box need not wait. A store that has a lease in it is not new. */
    private static long birthMillis(Snapshot snapshot, Map<String, String> listing) {
        ClockReading clock = snapshot.clock();
        return LeaseRecord.parseAll(listing).records().isEmpty()
                ? Math.min(clock.storeMillis(), clock.now().wallMillis()) - 1
                : 0;
    }

    /** Whoever wrote it took the store for new, and this box knew an earlier registry there. */
    private boolean hasFalseBirth(Fence fence) {
        return known != null
                && fence.birthMillis() != 0
                && fence.createdMillis() != known.fence().createdMillis();
    }

    private void mark(
            Snapshot snapshot, @Nullable RegistryState found, Cause cause, long birthMillis, Runnable takeSnapshot) {
        Fence old = found != null ? found.fence() : snapshot.fence();
        Fence mark = new Fence(
                snapshot.era(),
                found != null && isNewerThanLastSnapshot(found) ? Cause.WIPED : cause,
                Fence.UNDATED,
                old == null || cause == Cause.MISDATED ? 0 : old.untilMillis(),
                Math.max(floorToKeep(old, birthMillis), floorToKeep(known == null ? null : known.fence(), birthMillis)),
                found != null ? found.fence().createdMillis() : snapshot.clock().storeMillis(),
                birthMillis,
                old == null ? Fence.Move.NONE : old.move(),
                context.random.nextLong());
        context.store.swap(Fence.KEY, snapshot.fenceText(), mark.encode(), done -> {
            if (done) {
                noteFenced(snapshot.era());
            }
            takeSnapshot.run();
        });
    }

    /** If the store has lost a birth, it has also lost the backfills that gave IDs up to it. */
    private static long floorToKeep(@Nullable Fence earlier, long birthMillis) {
        return earlier == null
                ? 0
                : (earlier.birthMillis() > birthMillis ? earlier.withoutBirth() : earlier).floorMillis();
    }

    private void noteFenced(String era) {
        lostAfterMillis = NEVER;
        if (!fencedEras.contains(era)) {
            fencedEras.addFirst(era);
        }
        if (fencedEras.size() > MAX_ERAS) {
            fencedEras.removeLast();
        }
    }

    private void createHeader(Snapshot snapshot, Fence fence, Runnable takeSnapshot) {
        Header header = known == null
                ? Header.first(config, context.random.nextLong())
                : known.header().admitting(config);
        // For the boxes that know no fence.
        long notBeforeMillis =
                isKnownNew(fence) ? fence.birthMillis() : snapshot.clock().storeMillis() + fence.lengthMillis(header);
        context.store.swap(
                Header.KEY, null, header.startingAfter(notBeforeMillis).encode(), done -> {
                    if (done) {
                        context.log(
                                (known == null ? "created registry " : "found the store empty, and recreated registry ")
                                        + header.registryId());
                    }
                    takeSnapshot.run();
                });
    }

    /** The header with what it may have lost since this box last saw it. The older registry id wins. */
    private Header restored(RegistryState found) {
        if (known == null || found.fence().token() == known.fence().token()) {
            return found.header();
        }
        Header named = isNewerThanLastSnapshot(found) ? known.header() : found.header();
        return found.header().including(known.header(), named.registryId());
    }

    private void requireOwn(RegistryState found) {
        found.requireOpen();
        if (known == null) {
            found.header().requireAdmits(config);
            return;
        }
        found.header().requireLayout(config);
        String id = found.header().registryId();
        boolean renamed = found.headerDateMillis() != 0 && found.headerDateMillis() == known.headerDateMillis();
        if (!id.equals(known.header().registryId()) && !renamed && !isNewerThanLastSnapshot(found)) {
            throw new RegistryException("the store now holds registry " + id + ", and this box leased from "
                    + known.header().registryId()
                    + "; lead the URL back to that one or, if all boxes are meant to change, restart them");
        }
    }

    private boolean isNewerThanLastSnapshot(RegistryState found) {
        return known != null
                && found.headerDateMillis() != known.headerDateMillis()
                && found.headerDateMillis() >= knownAtMillis - ClockGate.toleranceMillis(config.leaseMillis());
    }

    private void accept(RegistryState found, Snapshot snapshot) {
        ClockReading clock = snapshot.clock();
        if (known == null || !known.header().registryId().equals(found.header().registryId())) {
            context.log("using registry " + found.header().registryId());
        }
        Settling settling = found.settlingAt(clock.storeMillis());
        if (settling != null
                && (known == null || known.fence().token() != found.fence().token())) {
            context.log(settling.toString());
        }
        known = found;
        knownHeaderText = snapshot.headerText();
        knownAtMillis = Math.min(clock.storeMillis(), clock.now().wallMillis());
    }
}
