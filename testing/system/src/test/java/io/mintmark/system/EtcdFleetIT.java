package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Relay;
import io.mintmark.testkit.SteppedClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real boxes on a real three-member etcd. */
@Execution(ExecutionMode.CONCURRENT)
class EtcdFleetIT {
    private static final String PREFIX = "fleet";

    @TempDir
    Path folder;

    private EtcdCluster etcd;
    private final List<BoxProcess> boxes = new ArrayList<>();

    @BeforeEach
    void startEtcd() {
        etcd = new EtcdCluster(folder, 3);
    }

    @AfterEach
    void killEverything() {
        boxes.forEach(BoxProcess::close);
        Optional.ofNullable(etcd).ifPresent(EtcdCluster::close);
    }

    @Test
    void eachDataCentreMintsInItsOwnHalfAndAFrozenEtcdRefusesNobody() {
        Stream.of(0, 1)
                .forEach(datacenter -> registry()
                        .datacenter(datacenter)
                        .assumeNew(true)
                        .openRegistry()
                        .init());
        BoxProcess west = box("--datacenter", "0", "--lanes", "4");
        BoxProcess east = box("--datacenter", "1", "--lanes", "4");
        try (Caller fromWest = new Caller(west.ready());
                Caller fromEast = new Caller(east.ready())) {
            // The worst moment: just before a renewal is due.
            Instant grantEnd = Stream.of(west, east)
                    .map(EtcdFleetIT::mintUntil)
                    .min(Comparator.naturalOrder())
                    .orElseThrow();
            Await.until("a renewal is near", () -> Instant.now().isAfter(grantEnd.minusSeconds(21)));
            etcd.members().forEach(Child::freeze);
            Await.sleep(Duration.ofSeconds(18));
            etcd.members().forEach(Child::thaw);
            Await.until("the first grants are over", () -> Instant.now().isAfter(grantEnd.plusSeconds(3)));
            assertThat(fromWest.refusals()).isEmpty();
            assertThat(fromEast.refusals()).isEmpty();
            assertThat(fromWest.ids()).isNotEmpty().allMatch(id -> id.node() <= 511);
            assertThat(fromEast.ids()).isNotEmpty().allMatch(id -> id.node() >= 512);
        }
        assertThat(west.process().output()).containsOnlyOnce("alarm renewal_failing");
    }

    @Test
    void aSuccessorWaitsOutAKilledBoxButNotOneThatSaidGoodbye() {
        BoxProcess killed = pinned("10s").ready();
        killed.id();
        killed.close();
        Instant killedUntil = registry().openRegistry().nodes().inUse().get(0).mintUntil();

        BoxProcess patient = pinned("10s");
        patient.process().awaitOutput("not ready: waiting for node id 7, which is held by");
        assertThat(patient.get("/livez").status()).isEqualTo(200);
        Await.until("it mints", () -> patient.get("/readyz").status() == 200);
        long last = patient.id();
        assertThat(timeOf(last)).isAfter(killedUntil);

        patient.process().terminate();
        assertThat(patient.process().exitStatus()).isZero();
        BoxProcess prompt = pinned("10s").ready();
        assertThat(prompt.id()).isGreaterThan(last);
        assertThat(prompt.process().output()).doesNotContain("not ready");
    }

    @Test
    void aHolderFrozenPastItsLeaseNeverMintsInItsSuccessorsMilliseconds() {
        BoxProcess frozen = pinned("6s").ready();
        try (Caller before = new Caller(frozen)) {
            Await.until("it has minted", () -> !before.ids().isEmpty());
            frozen.process().freeze();
            BoxProcess successor = pinned("6s").ready();
            Instant successorsFirst = timeOf(successor.id());
            frozen.process().thaw();
            frozen.process().awaitOutput("alarm lease_lost");
            Await.until("it refuses", () -> before.refusals().contains("no_lease"));
            assertThat(before.ids()).allMatch(id -> id.time().isBefore(successorsFirst));
            assertThat(frozen.get("/readyz").headers()).containsKey("Retry-After");

            long successorsLast = successor.id();
            successor.process().terminate();
            Await.until(
                    "the first box has its id back", () -> frozen.get("/readyz").status() == 200);
            assertThat(frozen.id()).isGreaterThan(successorsLast);
        }
    }

    @Test
    void emptyingEtcdUnderRunningBoxesGivesNoDuplicate() {
        // Two node ids, so that the newcomer has to take one that is in use.
        String layout = "time=41,node=2,sequence=1,epoch=2020-01-01T00:00:00Z";
        String[] options = {"--datacenter", "0", "--lease", "12s", "--layout", layout, "--node-id", "1"};
        registry()
                .datacenter(0)
                .layout(Layout.parse(layout))
                .lease(Duration.ofSeconds(12))
                .assumeNew(true)
                .openRegistry()
                .init();
        BoxProcess old = box(options).ready();
        BoxProcess newcomer = box(options);
        newcomer.process().awaitOutput("waiting for node id 1");
        try (Caller fromOld = new Caller(old, Layout.parse(layout));
                Caller fromNew = new Caller(newcomer, Layout.parse(layout))) {
            etcd.wipe(PREFIX);
            old.process().awaitOutput("alarm record_went_backwards");
            Await.until(
                    "the registry has settled",
                    () -> newcomer.process().output().contains("is settling")
                            && newcomer.get("/v1/status").json().get("settling").isJsonNull());
            assertThat(fromOld.refusals()).isEmpty();
            assertThat(fromNew.ids()).isEmpty();
            old.process().terminate();
            Await.until("the newcomer mints", () -> !fromNew.ids().isEmpty());
            Instant newcomersFirst = fromNew.ids().get(0).time();
            assertThat(fromOld.ids()).isNotEmpty().allMatch(id -> id.time().isBefore(newcomersFirst));
        }
    }

    @Test
    void aBoxWaitsAliveForItsRegistryAndMintsWhileANewOneSettles() {
        etcd.close();
        BoxProcess box = box("--datacenter", "0", "--lease", "6s", "--create");
        box.process().awaitOutput("not ready: waiting for the registry");
        assertThat(box.get("/livez").status()).isEqualTo(200);
        assertThat(box.get("/v1/id").text("code")).isEqualTo("no_lease");
        assertThat(box.get("/v1/status").text("detail")).contains("cannot connect");
        IntStream.range(0, 3).forEach(etcd::restart);
        long first = box.ready().id();
        JsonObject status = box.get("/v1/status").json();
        JsonObject settling = status.getAsJsonObject("settling");
        assertThat(timeOf(first)).isBefore(Instant.parse(settling.get("until").getAsString()));
        assertThat(settling.get("reason").getAsString()).contains("just created");
        assertThat(Instant.parse(status.get("registryCreated").getAsString())).isBefore(timeOf(first));
        assertThat(box.process().output()).contains("created registry", "the registry is settling until");
    }

    @Test
    void aClockAYearAheadIsRefusedUntilItIsCorrected() {
        SteppedClock clock = new SteppedClock(folder);
        BoxProcess box = stepped(clock, etcd.url(PREFIX)).ready();
        try (Caller caller = new Caller(box)) {
            clock.set(Duration.ofDays(365));
            Await.until("it refuses", () -> caller.refusals().contains("clock_ahead"));
            assertThat(box.get("/readyz").text("code")).isEqualTo("clock_ahead");
            Await.sleep(Duration.ofSeconds(3));
            clock.set(Duration.ZERO);
            Await.until("it recovers", () -> box.get("/v1/id").status() == 200);
            assertThat(caller.ids())
                    .allMatch(id -> id.time().isBefore(Instant.now().plusSeconds(1)));
        }
        assertThat(registry().openRegistry().nodes().inUse().get(0).mintUntil())
                .isBefore(Instant.now().plusSeconds(31));
        assertThat(box.process().output()).containsOnlyOnce("alarm clock_ahead");
    }

    @Test
    void aClockFarBehindDoesNotStart() {
        SteppedClock clock = new SteppedClock(folder);
        clock.set(Duration.ofMinutes(-5));
        Child box = stepped(clock, etcd.url(PREFIX)).process();
        assertThat(box.exitStatus()).isEqualTo(1);
        assertThat(box.output()).containsOnlyOnce("behind the registry's").doesNotContain("\tat ");
        assertThatThrownBy(registry().openRegistry()::nodes).hasMessageContaining("no registry here yet");
    }

    /** The box's wall clock and etcd's Date header move on an hour; the box's monotonic clock does not. */
    @Test
    void theFirstCallAfterASuspendSucceeds() throws IOException {
        SteppedClock clock = new SteppedClock(folder);
        try (Relay relay = new Relay(etcd.ports().get(0))) {
            BoxProcess box = stepped(clock, EtcdCluster.url(List.of(relay.port()), PREFIX))
                    .ready();
            box.id();
            box.process().freeze();
            clock.set(Duration.ofHours(1));
            DateTimeFormatter date = DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US);
            relay.rewriteReplies(reply -> reply.replaceFirst(
                    "Date: .*GMT",
                    "Date: " + date.format(OffsetDateTime.now(ZoneOffset.UTC).plusHours(1))));
            box.process().thaw();
            assertThat(timeOf(box.id())).isAfter(Instant.now().plus(Duration.ofMinutes(58)));
            assertThat(box.process().output()).doesNotContain("alarm");
        }
    }

    private Mintmark.Builder registry() {
        return Mintmark.builder().registry(etcd.url(PREFIX));
    }

    private BoxProcess pinned(String lease) {
        return box("--datacenter", "0", "--node-id", "7", "--lease", lease, "--assume-new");
    }

    private BoxProcess box(String... options) {
        return launch(Map.of("MINTMARK_REGISTRY", etcd.url(PREFIX)), List.of(options));
    }

    private BoxProcess stepped(SteppedClock clock, String url) {
        return launch(clock.environment(), List.of("--registry", url, "--datacenter", "0", "--assume-new"));
    }

    private BoxProcess launch(Map<String, String> environment, List<String> options) {
        BoxProcess box = BoxProcess.start(folder, Ports.free(), environment, options);
        boxes.add(box);
        return box;
    }

    private static Instant mintUntil(BoxProcess box) {
        return Instant.parse(box.get("/v1/status").text("mintUntil"));
    }

    private static Instant timeOf(long id) {
        return Layout.DEFAULT.decode(id).time();
    }
}
