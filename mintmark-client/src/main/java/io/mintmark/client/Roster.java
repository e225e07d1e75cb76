package io.mintmark.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mintmark.Era;
import io.mintmark.Refusal;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Which boxes may be asked. A box is in service from a probe that finds it ready until it fails or is slow; while it is
 * out, it is probed. No box is let in whose IDs could collide with those of a box that was let in before. Boxes in
 * service are probed too, now and then, since a live copy of a registry shows only over time.
 */
final class Roster {
    private static final Logger LOG = System.getLogger("io.mintmark.client");
    private static final String LIVE_COPY = "it uses a live copy of that box's registry";
    private static final long PROBE_EVERY_MILLIS = 200;
    private static final long REVIEW_EVERY_MILLIS = 5000;
    private static final long REPORT_LIFE_NANOS = MILLISECONDS.toNanos(3 * REVIEW_EVERY_MILLIS);
    private static final long FIRST_REPORT_PATIENCE_MILLIS = 1000;
    private static final long OTHER_REPORTS_PATIENCE_MILLIS = 250;

    /** A box to ask, and the origin with which it was let in. */
    record Choice(Member member, Origin origin) {}

    /** One box. The roster's lock guards its fields. */
    static final class Member {
        final Endpoint endpoint;
        private final boolean local;
        private @Nullable Origin admitted;
        private @Nullable Origin reported;
        private @Nullable Era era;
        private long heardNanos;
        private @Nullable Trouble trouble = new Trouble("no answer yet");
        private @Nullable String objection;
        private boolean probing = true;
        private boolean logged;

        Member(Endpoint endpoint, boolean local) {
            this.endpoint = endpoint;
            this.local = local;
        }

        /** A new origin passes once this box reports it too, so that a whole fleet can move to a new registry. */
        private boolean clashesWith(Origin origin) {
            return admitted != null
                    && admitted.canCollideWith(origin)
                    && requireNonNull(reported).canCollideWith(origin);
        }

        /** This box's era, if that was lately the era of the other box's registry and data centre. */
        private @Nullable Era eraBeside(Member other) {
            boolean comparable = this != other
                    && other.era != null
                    && Objects.equals(reported, other.reported)
                    && System.nanoTime() - heardNanos < REPORT_LIFE_NANOS;
            return comparable ? era : null;
        }
    }

    private final List<Member> members;
    private final Executor threads;
    private int turn;
    private boolean open;
    private volatile boolean closed;

    Roster(List<Member> members, Executor threads) {
        this.members = members;
        this.threads = threads;
    }

    /** Hears from the boxes that answer promptly, and throws if what they say rules the fleet out. */
    void open() {
        CompletableFuture<Boolean> first = new CompletableFuture<>();
        CompletableFuture<?>[] probes = members.stream()
                .map(member -> CompletableFuture.supplyAsync(() -> probe(member) && first.complete(true), threads))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture<Void> all = CompletableFuture.allOf(probes);
        CompletableFuture.anyOf(first, all)
                .completeOnTimeout(false, FIRST_REPORT_PATIENCE_MILLIS, MILLISECONDS)
                .join();
        all.thenApply(unused -> true)
                .completeOnTimeout(false, OTHER_REPORTS_PATIENCE_MILLIS, MILLISECONDS)
                .join();
        synchronized (this) {
            for (Member member : members) {
                if (member.objection != null) {
                    throw new IllegalStateException(member.endpoint + ": " + member.objection);
                }
            }
            open = true;
        }
        if (members.size() > 1) {
            later(REVIEW_EVERY_MILLIS, this::review);
        }
    }

    /** The next local box in service or, if there is none, the next fallback box. */
    synchronized @Nullable Choice choose() {
        boolean local = members.stream().anyMatch(member -> member.local && member.trouble == null);
        for (int i = 0; i < members.size(); i++) {
            turn = (turn + 1) % members.size();
            Member member = members.get(turn);
            if (member.trouble == null && member.local == local) {
                return new Choice(member, requireNonNull(member.admitted));
            }
        }
        return null;
    }

    /** Takes a box out without a word, since it may only be far away or this process may have paused. */
    synchronized void slow(Member member) {
        if (member.trouble == null) {
            takeOut(member, new Trouble("no answer in time"));
        }
    }

    synchronized void failed(Member member, Trouble trouble) {
        if (open && !member.logged && !closed) {
            member.logged = true;
            LOG.log(Level.WARNING, member.endpoint + " is out of service: " + trouble.getMessage());
        }
        takeOut(member, trouble);
    }

    /** A slow box has answered after all. */
    synchronized void answered(Choice choice) {
        if (!choice.member.logged && choice.origin.equals(choice.member.reported)) {
            choice.member.trouble = null;
        }
    }

    /** Each box's reason, under the first code that any of them gave. */
    synchronized Refusal refusal(Duration waited) {
        Refusal.Reason reason = null;
        StringJoiner reasons = new StringJoiner("; ", "no box served within " + waited.toMillis() + "ms: ", "");
        for (Member member : members) {
            Trouble trouble = requireNonNullElse(member.trouble, new Trouble("too slow"));
            reason = reason == null ? trouble.reason : reason;
            reasons.add(member.endpoint + " (" + trouble.getMessage() + ")");
        }
        return new Refusal(requireNonNullElse(reason, Refusal.Reason.NO_LEASE), reasons.toString());
    }

    void close() {
        closed = true;
    }

    private void takeOut(Member member, Trouble trouble) {
        member.trouble = trouble;
        if (!member.probing && !closed) {
            member.probing = true;
            later(PROBE_EVERY_MILLIS, () -> probe(member));
        }
    }

    private synchronized void review() {
        for (Member member : members) {
            if (!member.probing) {
                member.probing = true;
                later(0, () -> probe(member));
            }
        }
        later(REVIEW_EVERY_MILLIS, this::review);
    }

    private void later(long millis, Runnable work) {
        if (!closed) {
            CompletableFuture.delayedExecutor(millis, MILLISECONDS, threads).execute(work);
        }
    }

    /** Returns whether the box answered. */
    private boolean probe(Member member) {
        try {
            heard(member, member.endpoint.report());
            return true;
        } catch (Trouble trouble) {
            synchronized (this) {
                member.probing = false;
                member.objection = trouble.unauthorized ? trouble.getMessage() : null;
                failed(member, trouble);
            }
            return false;
        }
    }

    private synchronized void heard(Member member, Endpoint.Report report) {
        member.probing = false;
        Origin origin = report.origin();
        member.era = report.era();
        member.heardNanos = System.nanoTime();
        if (origin != null && !admit(member, origin)) {
            return;
        }
        if (report.unreadiness() != null) {
            failed(member, report.unreadiness());
            return;
        }
        if (member.trouble != null && isInDoubt(member)) {
            takeOut(member, new Trouble("its registry is in another era than that of the boxes in service"));
            return;
        }
        if (member.logged) {
            LOG.log(Level.INFO, member.endpoint + " is back in service");
        }
        member.logged = false;
        member.trouble = null;
    }

    private boolean admit(Member member, Origin origin) {
        member.reported = origin;
        for (Member other : members) {
            Era otherEra = other.eraBeside(member);
            if (other != member && other.clashesWith(origin)) {
                object(member, other, "it has " + origin + ", and that box has " + other.admitted);
                return false;
            }
            if (otherEra != null && otherEra.hasLiveCopy(requireNonNull(member.era))) {
                object(member, other, LIVE_COPY);
                return false;
            }
            if (otherEra != null && requireNonNull(member.era).hasLiveCopy(otherEra)) {
                object(other, member, LIVE_COPY);
            }
        }
        member.admitted = origin;
        member.objection = null;
        return true;
    }

    /** After a failover the others soon report the new era too. Until they do, it may be that of a copy. */
    private boolean isInDoubt(Member member) {
        return members.stream().anyMatch(other -> {
            Era otherEra = other.eraBeside(member);
            return other.trouble == null && otherEra != null && !otherEra.agreesWith(requireNonNull(member.era));
        });
    }

    private void object(Member member, Member other, String why) {
        String objection = "it could mint the same IDs as " + other.endpoint + ": " + why
                + "; give all boxes one layout, and each data centre one registry";
        member.logged &= objection.equals(member.objection); // Worth a line even if the box was out already.
        member.objection = objection;
        failed(member, new Trouble(objection));
    }
}
