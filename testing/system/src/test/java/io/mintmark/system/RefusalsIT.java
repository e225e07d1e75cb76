package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.SteppedClock;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdsResponse;
import io.mintmark.v1.StreamIdsRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefusalsIT {
    private static final HealthCheckRequest WHOLE_BOX = HealthCheckRequest.getDefaultInstance();

    @TempDir
    Path folder;

    @Test
    void aClockRefusalReachesEachProtocolInItsOwnRetryableForm() throws IOException {
        SteppedClock clock = new SteppedClock(folder);
        try (FullBox box = FullBox.start(folder, clock.environment())) {
            var ids = IdServiceGrpc.newBlockingStub(watched(box));
            var streams = IdServiceGrpc.newBlockingStub(watched(box));
            var health = HealthGrpc.newBlockingStub(box.channel());
            Iterator<HealthCheckResponse> watch = health.watch(WHOLE_BOX);
            assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.SERVING);
            box.http().id();
            clock.set(Duration.ofMinutes(-10));

            Http http = box.http().get("/v1/id");
            assertThat(List.of(http.status(), http.text("code"), http.headers().get("Retry-After")))
                    .containsExactly(503, "clock_moved_back", "1");
            assertThat(box.resp("NEXTID\r\nNEXTIDS 2\r\n").lines())
                    .hasSize(2)
                    .allMatch(line -> line.startsWith("-TRYAGAIN clock_moved_back "));
            for (Runnable call : List.<Runnable>of(
                    () -> ids.nextId(NextIdRequest.getDefaultInstance()),
                    () -> streams.streamIds(
                                    StreamIdsRequest.newBuilder().setCount(9).build())
                            .next())) {
                StatusRuntimeException refusal = catchThrowableOfType(StatusRuntimeException.class, call::run);
                assertThat(refusal.getStatus().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
                assertThat(refusal.getTrailers()
                                .get(Metadata.Key.of("mintmark-code", Metadata.ASCII_STRING_MARSHALLER)))
                        .isEqualTo("clock_moved_back");
            }
            assertThat(health.check(WHOLE_BOX).getStatus()).isEqualTo(ServingStatus.NOT_SERVING);
            assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.NOT_SERVING);
            assertThat(box.metric("mintmark_refusals_total{reason=\"clock_moved_back\"}"))
                    .isEqualTo(5);

            clock.set(Duration.ZERO);
            assertThat(watch.next().getStatus()).isEqualTo(ServingStatus.SERVING);
        }
    }

    @Test
    void sigtermEndsStreamsAndWatchesAndThenReleasesTheLease() {
        try (FullBox box = FullBox.start(folder, Map.of())) {
            Iterator<HealthCheckResponse> watch =
                    HealthGrpc.newBlockingStub(box.channel()).watch(WHOLE_BOX);
            Iterator<NextIdsResponse> stream = IdServiceGrpc.newBlockingStub(box.channel())
                    .streamIds(StreamIdsRequest.newBuilder()
                            .setCount(Long.MAX_VALUE)
                            .build());
            watch.next();
            stream.next();
            box.http().process().terminate();
            assertThatThrownBy(() -> stream.forEachRemaining(batch -> {}))
                    .hasMessageContainingAll("UNAVAILABLE", "shutting down");
            assertThat(watch)
                    .toIterable()
                    .extracting(HealthCheckResponse::getStatus)
                    .containsExactly(ServingStatus.NOT_SERVING);
            assertThat(box.http().process().exitStatus()).isZero();
            assertThat(box.http().process().output())
                    .contains("released node id 17")
                    .doesNotContain("WARN", "ERROR", "SEVERE");
        }
    }

    /** A channel that the box keeps until it refuses one of its calls. */
    private static ManagedChannel watched(FullBox box) {
        ManagedChannel channel = box.channel();
        HealthGrpc.newBlockingStub(channel).watch(WHOLE_BOX).next();
        return channel;
    }
}
