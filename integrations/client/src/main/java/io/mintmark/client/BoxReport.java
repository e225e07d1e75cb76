package io.mintmark.client;

import io.mintmark.Era;
import io.mintmark.Layout;
import org.jspecify.annotations.Nullable;

/** What one box says of itself. */
public final class BoxReport {
    private record Fields(
            String url,
            @Nullable Identity identity,
            @Nullable String trouble) {}

    private final Fields fields;

    BoxReport(String url, @Nullable Identity identity, @Nullable String trouble) {
        fields = new Fields(url, identity, trouble);
    }

    /** The box's URL. */
    public String url() {
        return fields.url();
    }

    /** What it mints, or null if it did not answer or has not reached its registry. */
    public @Nullable Identity identity() {
        return fields.identity();
    }

    /** Why it gives no IDs, or null if it is ready. */
    public @Nullable String trouble() {
        return fields.trouble();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BoxReport that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString().replaceFirst("Fields", "BoxReport");
    }

    /** A box of a release without fences has no era, and its version is empty. */
    public static final class Identity {
        private record IdentityFields(
                String version,
                int datacenter,
                String registryId,
                Layout layout,
                @Nullable Era era) {}

        private final IdentityFields fields;

        Identity(String version, int datacenter, String registryId, Layout layout, @Nullable Era era) {
            fields = new IdentityFields(version, datacenter, registryId, layout, era);
        }

        /** Its version of Mintmark. */
        public String version() {
            return fields.version();
        }

        /** Its data centre, 0 or 1. */
        public int datacenter() {
            return fields.datacenter();
        }

        /** The random name of its registry. */
        public String registryId() {
            return fields.registryId();
        }

        /** The layout that it mints. */
        public Layout layout() {
            return fields.layout();
        }

        /** Its registry's era when it last checked. */
        public @Nullable Era era() {
            return fields.era();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Identity that && fields.equals(that.fields);
        }

        @Override
        public int hashCode() {
            return fields.hashCode();
        }

        @Override
        public String toString() {
            return fields.toString().replaceFirst("IdentityFields", "Identity");
        }
    }
}
