package io.mintmark.client;

import io.mintmark.Era;
import io.mintmark.Layout;
import org.jspecify.annotations.Nullable;

/**
 * What one box says of itself.
 *
 * @param identity null if it did not answer, or has not reached its registry
 * @param trouble why it gives no IDs, or null if it is ready
 */
public record BoxReport(
        String url, @Nullable Identity identity, @Nullable String trouble) {
    /** A box of a release without fences has no era, and its version is empty. */
    public record Identity(
            String version,
            int datacenter,
            String registryId,
            Layout layout,
            @Nullable Era era) {}
}
