package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.ConnectivityState;
import io.grpc.ManagedChannel;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.testkit.SteppedClock;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits of time. The box's monotonic clock is stepped too, so that nobody has to wait for them. */
class TimeLimitsIT {
    @TempDir
    Path folder;

    private SteppedClock clock;

    @Test
    void aSlowRequestEndsSoonAndAnIdleConnectionAfterFifteenMinutes() throws IOException {
        try (FullBox box = start();
                Wire slow = new Wire(box.respPort());
                Wire noPreface = new Wire(box.grpcPort());
                Wire http = new Wire(box.http().port());
                Wire redis = new Wire(box.respPort())) {
            ManagedChannel channel = box.channel();
            IdServiceGrpc.newBlockingStub(channel).nextId(NextIdRequest.getDefaultInstance());
            slow.send("PING\r\nNEXT").until("\n");

            advance(box, Duration.ofMinutes(14));
            assertThat(slow.untilClosed()).contains("did not arrive within 10s");
            assertThat(noPreface.untilClosed()).as("its settings").isNotEmpty();
            assertThat(redis.send("PING\r\n").until("\n")).isEqualTo("+PONG\r\n");
            assertThat(channel.getState(false)).isEqualTo(ConnectivityState.READY);

            advance(box, Duration.ofMinutes(31));
            assertThat(http.untilClosed() + redis.untilClosed()).isEmpty();
            Await.until("the channel is closed", () -> channel.getState(false) != ConnectivityState.READY);
        }
    }

    @Test
    void anUnfinishedHandshakeEndsOnEveryListener() throws IOException {
        SelfSigned.make(folder, "box");
        try (FullBox box = start("--tls-cert", "box.crt", "--tls-key", "box.key")) {
            Duration passed = Duration.ZERO;
            for (int port : box.ports()) {
                try (Wire wire = new Wire(port)) {
                    wire.send(Abuse.UNFINISHED_HANDSHAKE.bytes(1)).until("\3\3");
                    passed = passed.plusSeconds(11);
                    advance(box, passed);
                    assertThat(wire.untilClosed())
                            .as("the rest of the box's half")
                            .isNotEmpty();
                }
            }
        }
    }

    private FullBox start(String... options) {
        clock = new SteppedClock(folder);
        Map<String, String> environment = new HashMap<>(clock.environment());
        environment.put("FAKETIME_DONT_FAKE_MONOTONIC", "0");
        environment.put("FAKETIME_FORCE_MONOTONIC_FIX", "1");
        environment.put("MINTMARK_LEASE", "1h");
        return FullBox.start(folder, environment, options);
    }

    /** A new connection wakes the event loop. */
    private void advance(FullBox box, Duration offset) throws IOException {
        clock.set(offset);
        new Wire(box.http().port()).close();
    }
}
