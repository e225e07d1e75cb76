package io.mintmark.cli;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.Era;
import io.mintmark.Layout;
import io.mintmark.Registry;
import io.mintmark.Registry.Check;
import io.mintmark.client.BoxReport;
import io.mintmark.client.MintmarkClient;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The checks of running boxes: each by itself, and that no two of them, or a box and the store, can mint the same ID. */
final class FleetChecks {
    // After a fence, every box that can reach its store reports the new era within 10 s.
    private static final long TIMEOUT_NANOS = SECONDS.toNanos(15);
    private static final long POLL_MILLIS = 500;

    /** A box or the store, and the registry that it has. */
    private record Witness(
            String name,
            int datacenter,
            String registryId,
            Layout layout,
            @Nullable Era era) {
        boolean disagreesWith(Witness other) {
            return era != null && other.era != null && !era.agreesWith(other.era);
        }
    }

    private final MintmarkClient.Builder boxes;
    private final @Nullable Registry registry;
    private boolean undecided;

    FleetChecks(ClientOptions boxes, @Nullable Registry registry) throws IOException {
        this.boxes = boxes.builder();
        this.registry = registry;
    }

    List<Check> run() throws InterruptedIOException {
        long sinceNanos = System.nanoTime();
        while (true) {
            List<Check> checks = checkOnce();
            if (!undecided || System.nanoTime() - sinceNanos > TIMEOUT_NANOS) {
                return checks;
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("interrupted");
            }
        }
    }

    private List<Check> checkOnce() {
        undecided = false;
        List<Check> checks = new ArrayList<>();
        List<Witness> witnesses = new ArrayList<>();
        for (BoxReport box : boxes.reports()) {
            checks.add(readiness(box));
            BoxReport.Identity identity = box.identity();
            if (identity != null) {
                checks.add(version(box.url(), identity));
                witnesses.add(new Witness(
                        box.url(), identity.datacenter(), identity.registryId(), identity.layout(), identity.era()));
            }
        }
        Registry.Description store = registry == null ? null : registry.describe();
        if (registry != null && store != null) {
            Era era = registry.era();
            store.datacenters()
                    .forEach(datacenter ->
                            witnesses.add(new Witness("--registry", datacenter, store.id(), store.layout(), era)));
        }
        if (!witnesses.isEmpty()) {
            checks.add(layout(witnesses));
        }
        for (int datacenter = 0; datacenter <= 1; datacenter++) {
            int half = datacenter;
            List<Witness> site = witnesses.stream()
                    .filter(witness -> witness.datacenter == half)
                    .toList();
            if (!site.isEmpty()) {
                checks.add(oneRegistry("data centre " + datacenter, site));
            }
        }
        return checks;
    }

    private static Check readiness(BoxReport box) {
        return box.trouble() == null
                ? new Check(box.url(), true, "ready")
                : new Check(
                        box.url(),
                        false,
                        box.trouble() + "; check the URL and the token, then see the box's log and the runbook");
    }

    private static Check version(String url, BoxReport.Identity identity) {
        return identity.era() != null
                ? new Check(url + " version", true, identity.version())
                : new Check(
                        url + " version",
                        false,
                        "it is too old to know of fences, so a store that forgets can give duplicates; upgrade it");
    }

    private static Check layout(List<Witness> witnesses) {
        Layout first = witnesses.get(0).layout;
        return witnesses.stream().allMatch(witness -> witness.layout.equals(first))
                ? new Check("layout", true, first.fields())
                : new Check(
                        "layout",
                        false,
                        witnesses.stream()
                                        .map(witness -> witness.name + " has " + witness.layout)
                                        .distinct()
                                        .collect(Collectors.joining(", "))
                                + "; IDs of two layouts can collide, so stop the boxes of one");
    }

    private Check oneRegistry(String name, List<Witness> site) {
        String remedy =
                ", so they can mint the same IDs; stop the boxes of one store, audit the IDs, and change stores only with mintmark move";
        Witness first = site.get(0);
        for (Witness other : site) {
            if (!other.registryId.equals(first.registryId)) {
                return new Check(
                        name,
                        false,
                        first.name + " has registry " + first.registryId + " and " + other.name + " has "
                                + other.registryId + remedy);
            }
        }
        Check verdict = new Check(name, true, "one registry, " + first.registryId);
        for (Witness one : site) {
            for (Witness other : site.stream().filter(one::disagreesWith).toList()) {
                if (requireNonNull(one.era).hasLiveCopy(requireNonNull(other.era))) {
                    return new Check(
                            name, false, other.name + " uses a live copy of the registry of " + one.name + remedy);
                }
                verdict = new Check(
                        name,
                        false,
                        one.name + " and " + other.name
                                + " are in different eras, and one has stopped looking at its store; see why its renewals fail");
            }
        }
        undecided |= !verdict.holds();
        return verdict;
    }
}
