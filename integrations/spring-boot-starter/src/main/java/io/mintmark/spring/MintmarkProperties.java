package io.mintmark.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.client.MintmarkClient;
import io.mintmark.jdbc.JdbcStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code mintmark}. Those left out have the defaults of the builders.
 *
 * @param enabled Whether the starter is on. If it is off, there is no IdSource bean and MyBatis-Plus is left alone.
 * @param testOnly Whether to use IDs that need no registry and are unique only within this JVM. Never for production.
 * @param standalone Whether this machine is the only one that mints, so that a registry in the user's files will do.
 * @param registry The registry that all instances share: "datasource", "mongodb" or "redis" for the application's own, or a URL.
 * @param datasource The name of the DataSource bean that keeps the registry, if there are several or the main one routes.
 * @param schema With "datasource", the schema of the registry's table. By default it is the connection's own.
 * @param table With "datasource", the registry's table, "mintmark_registry" by default. Each table is a registry of its own.
 * @param servers URLs of running boxes to ask, in place of minting in this process.
 * @param datacenter Which half of the node ids to lease from, 0 or 1. It is 0 by default with "datasource", "mongodb" or a file.
 * @param nodeId The only node id to lease. By default any free one is.
 * @param lanes How many node ids to lease, from 1 (the default) to 64.
 * @param layout A layout's preset, "mintmark" by default, or its fields.
 * @param lease The length of a lease, from 6s to 1h, 30s by default.
 * @param maxClockStep The largest step back of the clock that is waited out, 5ms by default.
 * @param create Whether to create the registry that a URL names, if its store has none. Otherwise run "mintmark init".
 * @param assumeNew Whether an empty store is known to be new, so that a pinned node id need not wait. For tests.
 * @param fallbackServers URLs of boxes that are asked only while none of the servers serves.
 * @param token The token that the servers ask for.
 * @param timeout How long a call to the servers may take with all its retries, 5s by default.
 * @param hedgeAfter How long a server may take before another is asked as well, 50ms by default.
 */
@ConfigurationProperties("mintmark")
record MintmarkProperties(
        @DefaultValue("true") boolean enabled,
        boolean testOnly,
        boolean standalone,
        @Nullable String registry,
        @Nullable String datasource,
        @Nullable String schema,
        @Nullable String table,
        @DefaultValue List<String> servers,
        @Nullable Integer datacenter,
        @Nullable Integer nodeId,
        @Nullable Integer lanes,
        @Nullable String layout,
        @Nullable Duration lease,
        @Nullable Duration maxClockStep,
        boolean create,
        boolean assumeNew,
        @DefaultValue List<String> fallbackServers,
        @Nullable String token,
        @Nullable Duration timeout,
        @Nullable Duration hedgeAfter) {

    /** A blank value counts as none, so that a profile can take one back. */
    List<String> namedSources() {
        List<String> named = new ArrayList<>();
        if (standalone) {
            named.add("mintmark.standalone");
        }
        if (hasRegistry()) {
            named.add("mintmark.registry");
        }
        if (isRemote()) {
            named.add("mintmark.servers");
        }
        return named;
    }

    void requireOneSource() {
        List<String> named = namedSources();
        if (named.size() != 1) {
            throw new SetUpException(
                    named.isEmpty()
                            ? "no source of IDs is named"
                            : String.join(" and ", named) + " each name a source of IDs");
        }
    }

    /** The bean that is named. A blank value counts as none. */
    @Nullable
    String dataSourceName() {
        return textOf(datasource);
    }

    /** The first property that is set although only "datasource" uses it, as NAME=VALUE, or null. */
    @Nullable
    String dataSourceSetting() {
        if (textOf(datasource) != null) {
            return "mintmark.datasource=" + datasource;
        }
        if (textOf(schema) != null) {
            return "mintmark.schema=" + schema;
        }
        return textOf(table) != null ? "mintmark.table=" + table : null;
    }

    String qualifiedTable() {
        String name = requireNonNullElse(textOf(table), JdbcStore.DEFAULT_TABLE);
        return textOf(schema) == null ? name : textOf(schema) + "." + name;
    }

    Layout parsedLayout() {
        return layout == null ? Layout.DEFAULT : Layout.parse(layout);
    }

    boolean isRemote() {
        return !servers.isEmpty();
    }

    boolean usesDataSource() {
        return registryIs("datasource");
    }

    boolean registryIs(String name) {
        return name.equalsIgnoreCase(textOf(registry));
    }

    /** The builder with every option but the application's database. */
    Mintmark.Builder box() {
        Mintmark.Builder builder = Mintmark.builder()
                .optionNames(option -> "mintmark." + option)
                .create(create)
                .assumeNew(assumeNew);
        if (usesDataSource() || registryIs(ApplicationStore.MONGODB)) {
            builder.datacenter(0); // The IDs are this database's keys, so one half is enough.
        } else if (!hasRegistry()) {
            builder.standalone();
        } else if (!registryIs(ApplicationStore.REDIS)) {
            builder.registry(requireNonNull(registry));
        }
        Optional.ofNullable(datacenter).ifPresent(builder::datacenter);
        Optional.ofNullable(nodeId).ifPresent(builder::nodeId);
        Optional.ofNullable(lanes).ifPresent(builder::lanes);
        builder.layout(parsedLayout());
        Optional.ofNullable(lease).ifPresent(builder::lease);
        Optional.ofNullable(maxClockStep).ifPresent(builder::maxClockStep);
        return builder;
    }

    MintmarkClient.Builder client() {
        MintmarkClient.Builder builder = MintmarkClient.builder()
                .servers(servers.toArray(String[]::new))
                .fallbackServers(fallbackServers.toArray(String[]::new));
        Optional.ofNullable(token).ifPresent(builder::token);
        Optional.ofNullable(timeout).ifPresent(builder::timeout);
        Optional.ofNullable(hedgeAfter).ifPresent(builder::hedgeAfter);
        return builder;
    }

    private static @Nullable String textOf(@Nullable String value) {
        return value == null || value.isBlank() ? null : value.strip();
    }

    private boolean hasRegistry() {
        return registry != null && !registry.isBlank();
    }

    /** Without the token and the registry's password. */
    @Override
    public String toString() {
        return "mintmark.*";
    }
}
