package io.mintmark.internal.config;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.Alarm;
import io.mintmark.InvalidOptionException;
import io.mintmark.Layout;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.clock.SystemClock;
import io.mintmark.internal.lease.LeaseConfig;
import io.mintmark.store.RegistryUrl;
import io.mintmark.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a {@link Mintmark.Builder} was told, and the checks that need more than one option. */
public final class Options {
    public static final Duration MIN_LEASE = Duration.ofSeconds(6);
    public static final Duration MAX_LEASE = Duration.ofHours(1);
    public static final Duration MAX_CLOCK_STEP = Duration.ofSeconds(10);
    public static final int MAX_LANES = 64;

    public boolean standalone;

    @Nullable
    public RegistryUrl url;

    @Nullable
    public Store store;

    @Nullable
    public Integer datacenter;

    @Nullable
    public Integer nodeId;

    public int lanes = 1;
    public Layout layout = Layout.DEFAULT;
    public Duration lease = Duration.ofSeconds(30);
    public Duration maxClockStep = Duration.ofMillis(5);
    public boolean create;
    public boolean assumeNew;
    public final List<Consumer<Alarm>> alarmListeners = new ArrayList<>();
    public UnaryOperator<String> names = LeaseConfig.COMMAND_LINE_NAMES;
    public Clock clock = SystemClock.INSTANCE;

    /** The registry's name for logs and messages, with no password. */
    public String registryName() {
        requireOneRegistry();
        return store != null ? store.toString() : Stores.nameOf(registryUrl(), names);
    }

    public Store openStore() {
        requireOneRegistry();
        return store != null ? store : Stores.open(registryUrl(), clock, names);
    }

    /** Checks the options against each other. Neither this nor {@link #openStore} touches the registry. */
    public LeaseConfig leaseConfig(Store opened) {
        if (datacenter == null && !opened.isLocal()) {
            throw new InvalidOptionException(
                    "datacenter",
                    name("registry") + " " + registryName() + " needs " + name("datacenter")
                            + " 0 or 1: each data centre owns half of the node ids");
        }
        int half = requireNonNullElse(datacenter, 0);
        if (nodeId != null) {
            requireOwned(nodeId, half);
        }
        if (lanes > layout.nodeIdsPerDatacenter()) {
            throw new InvalidOptionException(
                    "lanes",
                    name("lanes") + " " + lanes + " is more than the " + layout.nodeIdsPerDatacenter()
                            + " node ids that a data centre owns in layout " + layout + "; use fewer lanes");
        }
        Instant now = Instant.ofEpochMilli(clock.wallMillis());
        if (now.isBefore(layout.epoch()) || now.isAfter(layout.end())) {
            throw new InvalidOptionException(
                    "layout",
                    "layout " + layout + " spans " + layout.epoch() + " to " + layout.end() + ", and the clock reads "
                            + now + "; correct the clock or the layout");
        }
        // Nobody mistypes a store that the program made, and a folder is one machine's own.
        boolean creates = create || store != null || opened.isLocal();
        LeaseConfig.IfEmpty ifEmpty = assumeNew
                ? LeaseConfig.IfEmpty.ASSUME_NEW
                : creates ? LeaseConfig.IfEmpty.CREATE : LeaseConfig.IfEmpty.WAIT;
        return new LeaseConfig(
                layout, half, nodeId, lease.toMillis(), ifEmpty, opened.isLocal(), HolderNames.newName(), names);
    }

    private String name(String option) {
        return names.apply(option);
    }

    private void requireOwned(int pinned, int half) {
        int count = layout.nodeIdsPerDatacenter();
        String owned = half * count + "-" + ((half + 1) * count - 1);
        if (pinned < 0 || pinned >= 2 * count) {
            throw new InvalidOptionException(
                    "node-id",
                    name("node-id") + " " + pinned + " is out of range; data centre " + half + " owns " + owned);
        }
        if (pinned / count != half) {
            throw new InvalidOptionException(
                    "node-id",
                    name("node-id") + " " + pinned + " is outside data centre " + half + ", which owns " + owned
                            + "; pass " + name("datacenter") + " " + (1 - half) + " or an id in that range");
        }
        if (lanes > 1) {
            throw new InvalidOptionException(
                    "lanes",
                    name("node-id") + " pins one node id and " + name("lanes") + " " + lanes
                            + " asks for more; drop one of the two");
        }
    }

    private void requireOneRegistry() {
        if (!standalone && url == null && store == null) {
            throw new InvalidOptionException(
                    "registry",
                    "no registry is named; pass " + name("standalone") + " if this machine is the only one "
                            + "that mints, or else " + name("registry") + " URL and " + name("datacenter") + " 0 or 1");
        }
        if (standalone && (url != null || store != null)) {
            throw new InvalidOptionException(
                    "standalone",
                    name("standalone") + " and " + name("registry") + " both name a registry; drop one of the two");
        }
    }

    private RegistryUrl registryUrl() {
        return url != null ? url : Stores.standalone(names);
    }
}
