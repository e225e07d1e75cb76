package io.mintmark.client;

import io.mintmark.Layout;

/** What decides whether the IDs of two boxes can collide. */
record FleetIdentity(int datacenter, String registryId, Layout layout) {
    boolean canCollideWith(FleetIdentity other) {
        return !layout.equals(other.layout) || (datacenter == other.datacenter && !registryId.equals(other.registryId));
    }

    @Override
    public String toString() {
        return "data centre " + datacenter + ", registry " + registryId + ", layout " + layout;
    }
}
