package io.mintmark.internal.lease;

import io.mintmark.RegistryException;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

    // Likewise for a node id that belongs to the other store of a move. A reservation goes along with it.
    private static final Pattern MOVED = Pattern.compile("moved:(reserved:)?\\d{1,18}");

    private static final String KEY_PREFIX = "node-";
    private static final Pattern KEY = Pattern.compile(KEY_PREFIX + "(0|[1-9]\\d{0,8})");

    // Only the one spelling that encode() gives, since writes compare the text. A cut-off record fails at the token.
    private static final Pattern TEXT =
            Pattern.compile("mintUntil=(0|[1-9]\\d{0,17}) holder=([!-~]{0,300}) token=([0-9a-f]{16})");

    public static String key(int nodeId) {
        return KEY_PREFIX + nodeId;
    }

    /** The records of a store by node id, and the node ids whose records are corrupt. */
    public record Listing(SortedMap<Integer, LeaseRecord> records, SortedSet<Integer> corrupt) {}

    public static Listing parseAll(Map<String, String> entries) {
        Listing listing = new Listing(new TreeMap<>(), new TreeSet<>());
        entries.forEach((key, text) -> {
            Matcher name = KEY.matcher(key);
            if (name.matches()) {
                int nodeId = Integer.parseInt(name.group(1));
                LeaseRecord record = parseOrNull(text);
                if (record == null) {
                    listing.corrupt.add(nodeId);
                } else {
                    listing.records.put(nodeId, record);
                }
            }
        });
        return listing;
    }

    /** Reads a record. A damaged one is an error and never absent, because it may have bounded IDs. */
    public static LeaseRecord parse(int nodeId, String text) {
        LeaseRecord record = parseOrNull(text);
        if (record == null) {
            throw new RegistryException(describeCorrupt(nodeId));
        }
        return record;
    }

    public static @Nullable LeaseRecord parseOrNull(String text) {
        Matcher fields = TEXT.matcher(text);
        return fields.matches()
                ? new LeaseRecord(
                        Long.parseLong(fields.group(1)),
                        fields.group(2),
                        HexFormat.fromHexDigitsToLong(fields.group(3)))
                : null;
    }

    static String describeCorrupt(int nodeId) {
        return "the registry's record " + key(nodeId)
                + " is corrupt, so that node id is not used; run: mintmark repair";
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
        return new LeaseRecord(Math.max(keptBoundMillis(), leastBoundMillis), NOBODY, newToken);
    }

    public boolean isMoved() {
        return MOVED.matcher(holder).matches();
    }

    /** The record that blocks a node id in one store of a move, in place of this one. */
    public static LeaseRecord moved(@Nullable LeaseRecord last, long token) {
        String kept = last == null ? "0" : last.isReserved() ? last.holder : Long.toString(last.mintUntilMillis);
        return new LeaseRecord(RESERVED_UNTIL_MILLIS, "moved:" + kept, token);
    }

    /** What this block's node id is in the other store. */
    public LeaseRecord arrived(long leastBoundMillis, long newToken) {
        LeaseRecord free = unreserved(leastBoundMillis, newToken);
        return holder.contains("reserved:") ? reserving(free.mintUntilMillis, newToken) : free;
    }

    /** Whether a box leases the node id at this time. */
    public boolean isHeldAt(long millis) {
        return !isReleased() && !isReserved() && !isMoved() && !isFreeAt(millis);
    }

    /** Whether a box whose clock reads this could claim the node id and mint at once. */
    public boolean isFreeAt(long nowMillis) {
        return mintUntilMillis < nowMillis;
    }

    private long keptBoundMillis() {
        return Long.parseLong(holder.substring(holder.lastIndexOf(':') + 1));
    }
}
