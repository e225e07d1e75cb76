package io.mintmark.client;

import io.mintmark.Era;
import org.jspecify.annotations.Nullable;

/**
 * What a box said of itself.
 *
 * @param identity null until it has reached its registry
 * @param notReady null if it can mint
 * @param keptConnection if not, the next request may reach another box
 */
record BoxStatus(
        @Nullable FleetIdentity identity,
        @Nullable Era era,
        String version,
        @Nullable ServerException notReady,
        boolean keptConnection,
        long heardNanos) {
    /** Whether both boxes have one registry id and data centre, but may not have one store. */
    boolean differsInEraFrom(BoxStatus other) {
        return identity != null
                && identity.equals(other.identity)
                && era != null
                && other.era != null
                && !era.agreesWith(other.era);
    }

    boolean hasLiveCopy(BoxStatus other) {
        return differsInEraFrom(other) && era != null && other.era != null && era.hasLiveCopy(other.era);
    }

    BoxReport report(String url) {
        return new BoxReport(
                url,
                identity == null
                        ? null
                        : new BoxReport.Identity(
                                version, identity.datacenter(), identity.registryId(), identity.layout(), era),
                notReady == null ? null : notReady.getMessage());
    }
}
