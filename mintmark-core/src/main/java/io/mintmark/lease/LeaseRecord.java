package io.mintmark.lease;

import io.mintmark.RegistryException;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the registry holds for one node id.
 *
 * @param mintUntilMillis no ID of this node id is dated later
 * @param holder the box that leases it, or {@link #NOBODY}
 * @param token random on every write, so that no value recurs and a late write cannot match a newer record
 */
public record LeaseRecord(long mintUntilMillis, String holder, long token) {
    public static final String NOBODY = "";

    // A reservation is a lease until the year 9999 whose holder keeps the true bound. So a claim needs no rule for it,
    // and a box of any release leaves the node id alone. No box's name has this form.
    private static final long RESERVED_UNTIL_MILLIS = 253_402_300_799_999L;
    private static final Pattern RESERVATION = Pattern.compile("reserved:(\\d{1,18})");

    private static final String KEY_PREFIX = "node-";
    private static final Pattern KEY = Pattern.compile(KEY_PREFIX + "(0|[1-9]\\d{0,8})");

    // Only the one spelling that encode() gives, since writes compare the text. A cut-off record fails at the token.
    private static final Pattern TEXT =
            Pattern.compile("mintUntil=(0|[1-9]\\d{0,17}) holder=([!-~]{0,300}) token=([0-9a-f]{16})");

    public static String key(int nodeId) {
        return KEY_PREFIX + nodeId;
    }

    /** Reads the records of a store's listing, by node id. */
    public static SortedMap<Integer, LeaseRecord> parseAll(Map<String, String> listing) {
        SortedMap<Integer, LeaseRecord> records = new TreeMap<>();
        listing.forEach((key, text) -> {
            Matcher name = KEY.matcher(key);
            if (name.matches()) {
                int nodeId = Integer.parseInt(name.group(1));
                records.put(nodeId, parse(nodeId, text));
            }
        });
        return records;
    }

    /** Reads a record. A damaged one is an error and never absent, because it may have bounded IDs. */
    public static LeaseRecord parse(int nodeId, String text) {
        Matcher fields = TEXT.matcher(text);
        if (!fields.matches()) {
            throw new RegistryException("the registry's record " + key(nodeId) + " is corrupt; stop the box that "
                    + "held node id " + nodeId + ", wait two leases, then delete the record");
        }
        return new LeaseRecord(
                Long.parseLong(fields.group(1)), fields.group(2), HexFormat.fromHexDigitsToLong(fields.group(3)));
    }

    public String encode() {
        return "mintUntil=" + mintUntilMillis + " holder=" + holder + " token="
                + HexFormat.of().toHexDigits(token);
    }

    public boolean isReleased() {
        return holder.equals(NOBODY);
    }

    public boolean isReserved() {
        return RESERVATION.matcher(holder).matches();
    }

    /** The record that reserves a node id whose bound is this. */
    public static LeaseRecord reserving(long boundMillis, long token) {
        return new LeaseRecord(Math.max(boundMillis, RESERVED_UNTIL_MILLIS), "reserved:" + boundMillis, token);
    }

    /** This reservation, undone. Its old bound is kept, and raised to cover the other generator's last IDs. */
    public LeaseRecord unreserved(long leastBoundMillis, long newToken) {
        long boundMillis = Long.parseLong(holder.substring(holder.indexOf(':') + 1));
        return new LeaseRecord(Math.max(boundMillis, leastBoundMillis), NOBODY, newToken);
    }

    /** Whether a box whose clock reads this could claim the node id and mint at once. */
    public boolean isFreeAt(long nowMillis) {
        return mintUntilMillis < nowMillis;
    }
}
