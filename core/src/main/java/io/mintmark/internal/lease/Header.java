package io.mintmark.internal.lease;

import io.mintmark.RegistryException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The record that says what a registry is for. A store without one is new, or was wiped under running boxes.
 *
 * @param layout the {@linkplain Layout#fields fields} of the one layout that its boxes mint
 * @param notBeforeMillis no grant covers this millisecond or an earlier one, but see {@link RegistryState#floorMillis}
 */
public record Header(
        String registryId, String layout, List<Integer> datacenters, long longestLeaseMillis, long notBeforeMillis) {
    public static final String KEY = "header";

    private static final String FORMAT = "1";
    private static final Pattern ANY_FORMAT = Pattern.compile("format=(\\d{1,9}) .*");
    private static final Pattern TEXT = Pattern.compile("format=" + FORMAT
            + " notBefore=(\\d{1,18}) longestLease=(\\d{1,9}) datacenters=(0|1|0,1) layout=([!-~]{1,200})"
            + " registry=([0-9a-f]{16})");

    static Header first(LeaseConfig config, long entropy) {
        return new Header(
                HexFormat.of().toHexDigits(entropy),
                config.layout().fields(),
                List.of(config.datacenter()),
                config.leaseMillis(),
                0);
    }

    public static Header parse(String text) {
        Matcher fields = TEXT.matcher(text);
        if (fields.matches()) {
            return new Header(
                    fields.group(5),
                    fields.group(4),
                    Stream.of(fields.group(3).split(",")).map(Integer::valueOf).toList(),
                    Long.parseLong(fields.group(2)),
                    Long.parseLong(fields.group(1)));
        }
        Matcher format = ANY_FORMAT.matcher(text);
        throw new RegistryException(
                format.matches() && !format.group(1).equals(FORMAT)
                        ? "the registry has format " + format.group(1) + " and this Mintmark reads format " + FORMAT
                                + "; upgrade Mintmark"
                        : "the registry's header is corrupt; delete that one record and run mintmark init for each data centre");
    }

    public String encode() {
        return "format=" + FORMAT + " notBefore=" + notBeforeMillis + " longestLease=" + longestLeaseMillis
                + " datacenters=" + datacenters.stream().map(String::valueOf).collect(Collectors.joining(","))
                + " layout=" + layout + " registry=" + registryId;
    }

    /** This header, with no new grant up to that millisecond. */
    public Header startingAfter(long millis) {
        return withNotBefore(Math.max(notBeforeMillis, millis));
    }

    public Header withNotBefore(long millis) {
        return new Header(registryId, layout, datacenters, longestLeaseMillis, millis);
    }

    public Header servingOnly(int datacenter) {
        return new Header(registryId, layout, List.of(datacenter), longestLeaseMillis, notBeforeMillis);
    }

    /** How far two clocks may differ before one of them counts as wrong. */
    public long clockToleranceMillis() {
        return ClockGate.toleranceMillis(longestLeaseMillis);
    }

    /** Every grant ends within this time of the store's clock. */
    public long settlingMillis() {
        return ClockGate.settlingMillis(longestLeaseMillis);
    }

    /** This header, widened to the data centre and the lease of the configuration. The layout never changes. */
    public Header admitting(LeaseConfig config) {
        requireLayout(config);
        return including(first(config, 0), registryId);
    }

    /** This header under that id, widened to the data centres and the lease of another. */
    Header including(Header other, String id) {
        List<Integer> served = datacenters.containsAll(other.datacenters) ? datacenters : List.of(0, 1);
        return new Header(id, layout, served, Math.max(longestLeaseMillis, other.longestLeaseMillis), notBeforeMillis);
    }

    void requireAdmits(LeaseConfig config) {
        requireLayout(config);
        if (!datacenters.contains(config.datacenter())) {
            throw new RegistryException("the registry serves data centre " + datacenters.get(0) + ", not "
                    + config.datacenter()
                    + "; check " + config.nameOf("registry") + " and " + config.nameOf("datacenter")
                    + ". If data centre " + config.datacenter()
                    + " has no registry of its own, add it with: mintmark init --datacenter " + config.datacenter());
        }
        if (config.leaseMillis() > longestLeaseMillis && !config.localStore()) {
            throw new RegistryException(
                    config.nameOf("lease") + " " + config.leaseMillis() + "ms is longer than the " + longestLeaseMillis
                            + "ms that the registry allows; use a shorter one, or allow it with: mintmark init --lease "
                            + config.leaseMillis() + "ms");
        }
    }

    void requireLayout(LeaseConfig config) {
        if (!layout.equals(config.layout().fields())) {
            throw new RegistryException("the registry's layout is " + layout + ", not " + config.layout()
                    + ", and IDs of two layouts can collide; pass the registry's as " + config.nameOf("layout")
                    + ", or use another registry");
        }
    }
}
