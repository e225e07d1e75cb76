package io.mintmark.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.Era;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Admits no box whose IDs could collide with those of a box that was admitted before, at the same URL or at another.
 *
 * <p>A URL may stand for several boxes, so one new answer does not show that the old box is gone. What was seen at a URL
 * counts until that URL has answered otherwise many times in a row, for some seconds. A URL that is silent keeps it.
 * The pool's lock guards this class.
 */
final class FleetCheck {
    private static final int MISSES_TO_FORGET = 10;
    private static final int MISSES_TO_CHANGE_ERA = 5;

    // Less than the default time-out, so that following a fleet to a new registry fails no call.
    private static final long FORGET_AFTER_NANOS = SECONDS.toNanos(3);

    // A registry that was left and shows up again is a sign that both are alive.
    private static final long GO_BACK_AFTER_NANOS = SECONDS.toNanos(60);
    private static final long ERA_LIFE_NANOS = SECONDS.toNanos(15);

    /** The boxes of one identity and era at one URL. */
    private static final class Sighting {
        final String url;
        BoxStatus status;
        boolean admitted;
        int misses;
        long firstMissNanos;

        Sighting(String url, BoxStatus status) {
            this.url = url;
            this.status = status;
        }

        boolean collidesWith(BoxStatus other) {
            return admitted && requireNonNull(status.identity()).canCollideWith(requireNonNull(other.identity()));
        }
    }

    private final List<Sighting> sightings = new ArrayList<>();
    private @Nullable FleetIdentity left;

    /** Takes note of a status that has an identity, and throws if its box must not be used. */
    void admit(String url, BoxStatus status) throws ServerException {
        Sighting own = record(url, status);
        for (Sighting other : sightings) {
            if (other.collidesWith(status)) {
                throw conflict(
                        url, other, "it has " + status.identity() + ", and that box has " + other.status.identity());
            }
        }
        own.admitted = true;
        ServerException copy = asLiveCopy(url, status, status.heardNanos());
        if (copy != null) {
            throw copy;
        }
    }

    /** IDs show that the box is still there. */
    void served(String url, BoxStatus status) {
        Sighting sighting = find(url, status);
        if (sighting != null) {
            sighting.misses = 0;
        }
    }

    /** Returns the conflict if this is the status of a box on a live copy of another's registry. */
    @Nullable
    ServerException asLiveCopy(String url, BoxStatus status, long nowNanos) {
        for (Sighting other : sightings) {
            if (nowNanos - other.status.heardNanos() < ERA_LIFE_NANOS && other.status.hasLiveCopy(status)) {
                return conflict(url, other, "it uses a live copy of that box's registry");
            }
        }
        return null;
    }

    /** Returns the conflict if any box that was lately seen at this URL is on a live copy. */
    @Nullable
    ServerException liveCopyAt(String url, long nowNanos) {
        return sightings.stream()
                .filter(seen -> seen.url.equals(url) && nowNanos - seen.status.heardNanos() < ERA_LIFE_NANOS)
                .map(seen -> asLiveCopy(url, seen.status, nowNanos))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Whether a new connection to this URL may well reach a usable box like this one again. */
    boolean isWithinReach(String url, BoxStatus status, long nowNanos) {
        Sighting sighting = find(url, status);
        return sighting != null
                && sighting.status.notReady() == null
                && sighting.misses < MISSES_TO_CHANGE_ERA
                && asLiveCopy(url, status, nowNanos) == null;
    }

    private Sighting record(String url, BoxStatus status) {
        Sighting own = find(url, status);
        if (own == null) {
            own = new Sighting(url, status);
            sightings.add(own);
        }
        own.status = status;
        own.misses = 0;
        for (Sighting other : List.copyOf(sightings)) {
            if (other != own && other.url.equals(url)) {
                miss(other, status);
            }
        }
        return own;
    }

    private void miss(Sighting missed, BoxStatus instead) {
        if (missed.misses++ == 0) {
            missed.firstMissNanos = instead.heardNanos();
        }
        boolean collides = missed.collidesWith(instead);
        long waitNanos =
                collides && Objects.equals(instead.identity(), left) ? GO_BACK_AFTER_NANOS : FORGET_AFTER_NANOS;
        if (missed.misses >= MISSES_TO_FORGET && instead.heardNanos() - missed.firstMissNanos >= waitNanos) {
            left = collides ? missed.status.identity() : left;
            sightings.remove(missed);
        }
    }

    private @Nullable Sighting find(String url, BoxStatus status) {
        for (Sighting sighting : sightings) {
            if (sighting.url.equals(url)
                    && Objects.equals(sighting.status.identity(), status.identity())
                    && eraName(sighting.status).equals(eraName(status))) {
                return sighting;
            }
        }
        return null;
    }

    private static String eraName(BoxStatus status) {
        Era era = status.era();
        return era == null ? "" : era.name();
    }

    private static ServerException conflict(String url, Sighting other, String why) {
        return new ServerException(
                ServerException.Kind.CONFLICT,
                "it could mint the same IDs as " + (other.url.equals(url) ? "another box at this URL" : other.url)
                        + ": " + why + "; give all boxes one layout, and each data centre one registry",
                null);
    }
}
