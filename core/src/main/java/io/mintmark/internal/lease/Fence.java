package io.mintmark.internal.lease;

import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The record that keeps new grants clear of those that the store may have forgotten. It is first marked and then dated,
 * by a clock reading taken after the mark was seen. In one step, a delayed write could plant a stale time.
 *
 * @param era the store's {@linkplain io.mintmark.store.Store#era era} when it was marked
 * @param fromMillis the store's clock when it was dated, or {@link #UNDATED}
 * @param untilMillis every forgotten grant has ended by then
 * @param floorMillis no grant covers this millisecond or an earlier one, not even that of a spare id
 * @param createdMillis when the header was written, or 0 if it is older than any fence
 * @param birthMillis no grant has ever covered this millisecond or an earlier one, and none will; 0 if that is not known
 * @param token random for each mark
 */
public record Fence(
        String era,
        Cause cause,
        long fromMillis,
        long untilMillis,
        long floorMillis,
        long createdMillis,
        long birthMillis,
        Move move,
        long token) {
    public static final String KEY = "fence";
    static final long UNDATED = -1;

    /** A box with a longer lease looks every 10 s, and so has written its record again before the fence ends. */
    static final long COVERED_LEASE_MILLIS = 30_000;

    static final Pattern ERA = Pattern.compile("[!-~]{0,200}");
    private static final Pattern TEXT = Pattern.compile("era=(" + ERA + ") cause=("
            + Stream.of(Cause.values()).map(Cause::toString).collect(Collectors.joining("|"))
            + ") from=(-1|\\d{1,18}) until=(\\d{1,18}) floor=(\\d{1,18}) created=(\\d{1,18})"
            + "(?: birth=([1-9]\\d{0,17}))? move=(none|source|target|closed):([0-9a-f]{16}) token=([0-9a-f]{16})");

    /** This store's part in a move of the registry. */
    public enum Role {
        NONE,
        SOURCE,
        TARGET,
        /** The registry has left this store for good. */
        CLOSED
    }

    /** The two stores of a move have the same random id for it. */
    public record Move(Role role, long id) {
        public static final Move NONE = new Move(Role.NONE, 0);
    }

    /** Why a registry was fenced. */
    public enum Cause {
        CREATED("it was just created, and an empty store may be a wiped one"),
        WIPED("its store was emptied"),
        UNCHECKED("it has no record of its store's era yet"),
        NEW_ERA("its store was restarted, failed over or restored"),
        LOST_WRITE("its store lost a confirmed write"),
        MISDATED("its last fence was dated by a clock that was ahead");

        final String reason;

        Cause(String reason) {
            this.reason = reason;
        }

        boolean followsEmptyStore() {
            return this == CREATED || this == WIPED;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Returns null for a missing or damaged fence. Either is safe to replace with a new one. */
    public static @Nullable Fence parse(@Nullable String text) {
        Matcher fields = TEXT.matcher(text == null ? "" : text);
        return !fields.matches()
                ? null
                : new Fence(
                        fields.group(1),
                        Cause.valueOf(fields.group(2).toUpperCase(Locale.ROOT)),
                        Long.parseLong(fields.group(3)),
                        Long.parseLong(fields.group(4)),
                        Long.parseLong(fields.group(5)),
                        Long.parseLong(fields.group(6)),
                        fields.group(7) == null ? 0 : Long.parseLong(fields.group(7)),
                        new Move(
                                Role.valueOf(fields.group(8).toUpperCase(Locale.ROOT)),
                                HexFormat.fromHexDigitsToLong(fields.group(9))),
                        HexFormat.fromHexDigitsToLong(fields.group(10)));
    }

    public String encode() {
        return "era=" + era + " cause=" + cause + " from=" + fromMillis + " until=" + untilMillis + " floor="
                + floorMillis + " created=" + createdMillis + (birthMillis == 0 ? "" : " birth=" + birthMillis)
                + " move="
                + move.role.name().toLowerCase(Locale.ROOT) + ":"
                + HexFormat.of().toHexDigits(move.id) + " token="
                + HexFormat.of().toHexDigits(token);
    }

    boolean isDated() {
        return fromMillis != UNDATED;
    }

    /** How long this fence has to last in a registry with this header. */
    long lengthMillis(Header header) {
        long leaseMillis = header.longestLeaseMillis();
        return ClockGate.settlingMillis(
                cause.followsEmptyStore() ? leaseMillis : Math.min(leaseMillis, COVERED_LEASE_MILLIS));
    }

    /** Dates the mark. It never ends before the fence that it replaced. */
    Fence dated(long storeMillis, Header header) {
        long settledMillis = Math.max(untilMillis, storeMillis + lengthMillis(header));
        return new Fence(era, cause, storeMillis, settledMillis, floorMillis, createdMillis, birthMillis, move, token);
    }

    /** Dates the mark of a store that is known to have forgotten nothing. */
    Fence settled() {
        return new Fence(era, cause, 0, 0, floorMillis, createdMillis, birthMillis, move, token);
    }

    public Fence withFloor(long millis) {
        return new Fence(era, cause, fromMillis, untilMillis, millis, createdMillis, birthMillis, move, token);
    }

    public Fence withBirth(long millis) {
        return new Fence(era, cause, fromMillis, untilMillis, floorMillis, createdMillis, millis, move, token);
    }

    /** For a registry that turns out to be older than it knew: IDs may exist up to the birth, which stays a floor. */
    Fence withoutBirth() {
        return withFloor(Math.max(floorMillis, birthMillis)).withBirth(0);
    }

    public Fence withMove(Move next) {
        return new Fence(era, cause, fromMillis, untilMillis, floorMillis, createdMillis, birthMillis, next, token);
    }

    public Fence inEra(String other) {
        return new Fence(other, cause, fromMillis, untilMillis, floorMillis, createdMillis, birthMillis, move, token);
    }
}
