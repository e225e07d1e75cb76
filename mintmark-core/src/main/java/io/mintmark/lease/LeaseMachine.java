package io.mintmark.lease;

import static java.util.Objects.requireNonNull;

import io.mintmark.Alarm.Kind;
import io.mintmark.Refusal;
import io.mintmark.Refusal.Reason;
import io.mintmark.RegistryException;
import io.mintmark.lease.Lane.Hindrance;
import io.mintmark.lease.Lane.Phase;
import io.mintmark.mint.Grant;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Claims, renews and releases one node id. {@link #step} is a pure function; an instance is the scratch pad of one step.
 *
 * <p>The invariant: a node id's record bounds every millisecond in which a box may mint, or has minted, with it. A
 * grant grows only after the store has confirmed the new bound, a claim starts above the old bound, and the bound falls
 * only in a release, after the mint has closed. Clocks decide what is asked for, never what is granted.
 *
 * <pre>
 * claim      clock, header, listing, write, header again
 * renewal    clock, write
 * no header  clock, create it, header again
 * in doubt   read the record: our write (renew at once), the old value (write again), or the lease is lost
 * </pre>
 */
final class LeaseMachine {
    private static final long RETRY_MILLIS = 250;
    private static final long POLL_MILLIS = 1000;
    private static final long MOST_JITTER_MILLIS = 20;

    record Step(Lane lane, List<Effect> effects) {}

    private final Terms terms;
    private final Now now;
    private final long entropy;
    private final List<Effect> effects = new ArrayList<>();
    private Phase phase;
    private long requestId;
    private long sinceNanos;
    private ClockGate gate;
    private @Nullable Header header;
    private @Nullable Tenure tenure;
    private List<Grant> lostGrants;
    private @Nullable Hindrance hindrance;
    private @Nullable Long closedAtMillis;

    static Step step(Terms terms, Lane lane, Event event, Now now, long entropy) {
        return new LeaseMachine(terms, lane, now, entropy).on(event);
    }

    private LeaseMachine(Terms terms, Lane lane, Now now, long entropy) {
        this.terms = terms;
        this.now = now;
        this.entropy = entropy;
        phase = lane.phase();
        requestId = lane.requestId();
        sinceNanos = lane.sinceNanos();
        gate = lane.gate();
        header = lane.header();
        tenure = lane.tenure();
        lostGrants = lane.lostGrants();
        hindrance = lane.hindrance();
        closedAtMillis = lane.closedAtMillis();
    }

    private Step on(Event event) {
        if (event instanceof Event.Tick tick) {
            onTick(tick.hurried());
        } else if (event instanceof Event.Close close) {
            onClose(close.lastMintedMillis());
        } else if (event instanceof Event.Answer answer && answer.requestId() == requestId) {
            requestId++; // A second copy of this reply no longer counts.
            try {
                onReply(answer.reply());
            } catch (RegistryException e) {
                onFailure(String.valueOf(e.getMessage()), true);
            }
        }
        return new Step(
                new Lane(phase, requestId, sinceNanos, gate, header, tenure, lostGrants, hindrance, closedAtMillis),
                effects);
    }

    private void onTick(boolean hurried) {
        boolean due = now.monotonicNanos() - sinceNanos >= 0;
        boolean overtaken =
                hurried && hindrance == null && tenure != null && now.wallMillis() > tenure.storedUntilMillis();
        if (phase == Phase.RESTING && (due || overtaken)) {
            attempt();
        }
    }

    private void onReply(Reply reply) {
        if (reply instanceof Reply.Failure failure) {
            onFailure(failure.message(), failure.permanent());
            return;
        }
        switch (phase) {
            case READING_CLOCK -> onClock(((Reply.Time) reply).storeMillis());
            case READING_HEADER -> onHeader(((Reply.Value) reply).text());
            case DATING_HEADER -> createHeader(((Reply.Time) reply).storeMillis());
            case CREATING_HEADER -> readHeader(); // Whoever won the race, the header to obey is the store's.
            case LISTING -> claim(new Vacancies(terms, ((Reply.Listing) reply).entries()));
            case WRITING -> onWritten(requireNonNull(tenure), ((Reply.Swapped) reply).confirmed());
            case RESOLVING -> resolve(requireNonNull(tenure), ((Reply.Value) reply).text());
            case RESTING, FINISHED -> throw new IllegalStateException("a reply without a request");
        }
    }

    private void attempt() {
        if (tenure != null && tenure.inDoubt() != null) {
            send(Phase.RESOLVING, new Request.Read(LeaseRecord.key(tenure.nodeId())));
        } else if (tenure != null && closedAtMillis != null) {
            write(tenure.releasing(closedAtMillis, entropy));
        } else if (terms.localStore()) {
            claimOrRenew();
        } else {
            send(Phase.READING_CLOCK, new Request.ReadClock());
        }
    }

    private void onClock(long storeMillis) {
        gate = gate.seeing(storeMillis, now);
        ClockSkew skew =
                new ClockSkew(now.wallMillis() - storeMillis, now.millisSince(sinceNanos), terms.leaseMillis());
        if (gate.isOpen(now, terms.leaseMillis())) {
            if (skew.isBehind() && !isGranted() && lostGrants.isEmpty()) {
                throw new RegistryException(skew.describe());
            }
            effects.add(new Effect.Clear(Kind.CLOCK_AHEAD));
            effects.add(
                    skew.isBehind() || skew.isAhead()
                            ? new Effect.Raise(Kind.CLOCK_SKEWED, skew.describe())
                            : new Effect.Clear(Kind.CLOCK_SKEWED));
            claimOrRenew();
        } else if (skew.isAhead()) {
            effects.add(new Effect.Raise(Kind.CLOCK_AHEAD, skew.describe()));
            restAfter(new Refusal(Reason.CLOCK_AHEAD, skew.describe()), false, POLL_MILLIS);
        } else {
            rest(now.nanosAfter(RETRY_MILLIS)); // The reply was too slow to tell.
        }
    }

    private void claimOrRenew() {
        if (tenure == null) {
            readHeader();
        } else {
            write(tenure.extending(terms, now, entropy));
        }
    }

    private void readHeader() {
        send(Phase.READING_HEADER, new Request.Read(Header.KEY));
    }

    private void onHeader(@Nullable String text) {
        if (text == null) {
            // Only a reading taken after the header was missed is sure to be later than the wipe.
            send(Phase.DATING_HEADER, new Request.ReadClock());
            return;
        }
        Header found = Header.parse(text);
        found.requireAdmits(terms);
        header = found;
        if (tenure == null) {
            send(Phase.LISTING, new Request.ListAll());
        } else {
            Tenure claimed = tenure.granted(found.notBeforeMillis());
            log(
                    "claimed",
                    claimed,
                    claimed.floorMillis() < now.wallMillis()
                            ? ""
                            : "; its grant begins after " + Instant.ofEpochMilli(claimed.floorMillis()));
            hold(claimed);
        }
    }

    private void createHeader(long storeMillis) {
        // Having seen a header, the box knows that this store is not new, whatever it was told to assume.
        Header next = header == null
                ? Header.first(terms, storeMillis, entropy)
                : header.admitting(terms).settlingFrom(storeMillis);
        send(Phase.CREATING_HEADER, new Request.Swap(Header.KEY, null, next.encode()));
    }

    private void claim(Vacancies vacancies) {
        Tenure vacancy = vacancies.pick(now.wallMillis(), entropy);
        if (!terms.localStore() && !gate.isOpen(now, terms.leaseMillis())) {
            attempt(); // The clock has jumped since it was checked.
        } else if (vacancy == null) {
            restAfter(new Refusal(Reason.NO_LEASE, vacancies.shortage()), false, POLL_MILLIS);
        } else {
            write(vacancy.extending(terms, now, entropy));
        }
    }

    private void write(Tenure proposal) {
        tenure = proposal;
        send(Phase.WRITING, proposal.swap());
    }

    private void onWritten(Tenure proposal, boolean confirmed) {
        if (!confirmed) {
            // An earlier copy of the write may have landed, so the next attempt reads the record.
            rest(now.nanosAfter(Math.floorMod(entropy, MOST_JITTER_MILLIS)));
        } else if (closedAtMillis != null) {
            log("released", proposal, "");
            finish();
        } else if (isGranted()) {
            hold(proposal.landed().granted(proposal.floorMillis()));
        } else {
            // The claim may have won only because the store was wiped since the header was read.
            tenure = proposal.landed();
            readHeader();
        }
    }

    private void hold(Tenure confirmed) {
        tenure = confirmed;
        hindrance = null;
        Stream.of(Kind.RENEWAL_FAILING, Kind.LEASE_LOST, Kind.RECORD_WENT_BACKWARDS)
                .map(Effect.Clear::new)
                .forEach(effects::add);
        rest(confirmed.renewAtNanos());
    }

    private void resolve(Tenure doubtful, @Nullable String text) {
        LeaseRecord found = text == null ? null : LeaseRecord.parse(doubtful.nodeId(), text);
        if (Objects.equals(found, doubtful.inDoubt())) {
            // A store may show a write that it has not yet made durable, so the grant waits for the next one.
            tenure = doubtful.landed();
            attempt();
        } else if (Objects.equals(found, doubtful.stored())) {
            write(closedAtMillis == null ? doubtful : doubtful.releasing(closedAtMillis, entropy));
        } else if (closedAtMillis != null) {
            finish();
        } else {
            lose(doubtful.grant(), found);
        }
    }

    private void lose(@Nullable Grant grant, @Nullable LeaseRecord found) {
        if (grant != null) {
            String what = "the record of node id " + grant.nodeId()
                    + (found == null ? " is gone" : " now reads '" + found.encode() + "'") + "; " + terms.holder()
                    + " was granted it until " + Instant.ofEpochMilli(grant.untilMillis());
            if (found == null || found.mintUntilMillis() < grant.untilMillis()) {
                effects.add(new Effect.Raise(
                        Kind.RECORD_WENT_BACKWARDS, what + ", so the store has lost a confirmed write"));
            }
            effects.add(new Effect.Raise(Kind.LEASE_LOST, what + " and now claims anew"));
            Stream<Grant> usable = lostGrants.stream().filter(lost -> lost.untilMillis() >= now.wallMillis());
            lostGrants = Stream.concat(usable, Stream.of(grant)).toList();
        }
        tenure = null;
        attempt();
    }

    private void onFailure(String message, boolean permanent) {
        if (closedAtMillis != null) {
            log("could not release", requireNonNull(tenure), ", so its lease will run out by itself: " + message);
            finish();
            return;
        }
        if (isGranted()) {
            effects.add(new Effect.Raise(Kind.RENEWAL_FAILING, message));
        }
        String detail = permanent ? message : "waiting for the registry: " + message;
        restAfter(new Refusal(Reason.NO_LEASE, detail), permanent, permanent ? POLL_MILLIS : RETRY_MILLIS);
    }

    private void onClose(long lastMintedMillis) {
        closedAtMillis = lastMintedMillis;
        if (tenure == null) {
            finish();
        } else {
            attempt();
        }
    }

    private boolean isGranted() {
        return tenure != null && tenure.grant() != null;
    }

    private void send(Phase next, Request request) {
        phase = next;
        sinceNanos = now.monotonicNanos();
        effects.add(new Effect.Send(++requestId, request));
    }

    private void restAfter(Refusal refusal, boolean permanent, long millis) {
        hindrance = new Hindrance(refusal, permanent);
        rest(now.nanosAfter(millis));
    }

    private void rest(long untilNanos) {
        phase = Phase.RESTING;
        sinceNanos = untilNanos;
    }

    private void finish() {
        phase = Phase.FINISHED;
        requestId++;
        tenure = null;
    }

    private void log(String verb, Tenure subject, String suffix) {
        effects.add(new Effect.Log(verb + " node id " + subject.nodeId() + " as " + terms.holder() + " at "
                + Instant.ofEpochMilli(now.wallMillis()) + suffix));
    }
}
