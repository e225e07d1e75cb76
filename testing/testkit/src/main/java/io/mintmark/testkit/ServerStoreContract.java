package io.mintmark.testkit;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mintmark.Alarm;
import io.mintmark.Mintmark;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The contract of a store that has a server, which can die or fail to answer. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ServerStoreContract extends StoreContract {
    protected abstract RegistryServer server();

    @Override
    protected Store open(String name) {
        return RegistryServer.storeAt(server().url(name));
    }

    protected static Mintmark.Builder boxAt(String url) {
        return Mintmark.builder().registry(url).datacenter(0).assumeNew(true);
    }

    @Test
    void aWriteWhoseReplyIsLostOnTheWireIsUnknownAndNeverNotMade() throws Exception {
        try (Relay relay = new Relay(server().port());
                Store witness = open("lost");
                Store store = RegistryServer.storeAt(server().url(relay.port(), "lost"))) {
            store.compareAndSet("node-1", null, "a");
            relay.rewriteReplies(reply -> "b".equals(read(witness, "node-1")) ? "" : reply);

            assertThatThrownBy(() -> store.compareAndSet("node-1", "a", "b")).isInstanceOf(StoreException.class);

            relay.reconnect();
            Await.until("the store is back", () -> "b".equals(read(store, "node-1")));
        }
    }

    @Test
    void aSilentServerEndsACallAsATemporaryFailure() throws Exception {
        try (Relay relay = new Relay(server().port());
                Store store = RegistryServer.storeAt(server().url(relay.port(), "silent"))) {
            relay.cut();

            assertThat(catchThrowableOfType(StoreException.class, store::clockMillis)
                            .isPermanent())
                    .isFalse();
        }
    }

    @Test
    void boxesMintThroughAKillAndARestart() throws Exception {
        String url = server().url("killed");
        List<Mintmark> boxes =
                new ArrayList<>(Together.run(3, index -> boxAt(url).open()));
        List<Long> ids = new ArrayList<>();
        Runnable mint =
                () -> boxes.forEach(box -> LongStream.of(box.nextIds(50)).forEach(ids::add));
        try {
            Instant lastEnd = boxes.stream()
                    .map(ServerStoreContract::mintUntil)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            Instant renewalsDue = lastEnd.minusSeconds(20);
            server().kill();
            mintingUntil("the renewals are due", mint, () -> Instant.now().isAfter(renewalsDue));
            Future<?> restart = CompletableFuture.runAsync(server()::restart);
            mintingUntil(
                    "all have renewed",
                    mint,
                    () -> restart.isDone()
                            && boxes.stream().allMatch(box -> mintUntil(box).isAfter(lastEnd)));
            restart.get();
            boxes.add(boxAt(url).open());
            mint.run();

            assertThat(ids.stream().distinct().count()).isEqualTo(ids.size());
            assertThat(boxes).flatMap(box -> box.status().nodeIds()).hasSize(4).doesNotHaveDuplicates();
            assertThat(boxes).flatMap(box -> box.totals().refusals().values()).containsOnly(0L);
            assertThat(boxes)
                    .map(box -> box.totals().alarms().get(Alarm.Kind.LEASE_LOST))
                    .containsOnly(0L);
        } finally {
            boxes.forEach(Mintmark::close);
        }
    }

    @Test
    void aBoxThatIsThawedAfterItsConnectionWasSilentlyDroppedMints(@TempDir Path folder) throws Exception {
        try (Relay relay = new Relay(server().port());
                Child box = LibraryBox.start(folder, Map.of(), server().url(relay.port(), "thawed"))) {
            box.freeze();
            relay.forgetConnections();
            Await.sleep(LibraryBox.LONG_PAUSE);
            box.thaw();
            box.awaitOutput("after the pause");
        }
    }

    private static void mintingUntil(String what, Runnable mint, BooleanSupplier condition) {
        Await.until(what, () -> {
            mint.run();
            return condition.getAsBoolean();
        });
    }

    private static Instant mintUntil(Mintmark box) {
        return requireNonNull(box.status().mintUntil());
    }

    private static @Nullable String read(Store store, String key) {
        try {
            return store.read(key);
        } catch (StoreException e) {
            return null;
        }
    }
}
