package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.Await;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestMetricsTest {
    @Test
    void requestsAreCountedAndSomeAreTimed(@TempDir Path folder) throws IOException {
        try (FullBox box = FullBox.start(folder, Map.of())) {
            double connections = box.metric("mintmark_connections");
            box.http().id();
            box.resp("NEXTID\r\n".repeat(1600));
            assertThat(IdServiceGrpc.newBlockingStub(box.channel())
                            .nextId(NextIdRequest.getDefaultInstance())
                            .getId())
                    .isPositive();

            Map.of("http", 1, "resp", 1600, "grpc", 1)
                    .forEach((protocol, count) -> assertThat(
                                    box.metric("mintmark_requests_total{protocol=\"" + protocol + "\"}"))
                            .isEqualTo(count.doubleValue()));
            assertThat(box.metric("mintmark_request_duration_seconds_count{protocol=\"resp\"}"))
                    .isBetween(40.0, 200.0);
            assertThat(box.metric("mintmark_request_duration_seconds_sum{protocol=\"resp\"}"))
                    .isPositive();
            Await.until(
                    "only the gRPC connection is added", () -> box.metric("mintmark_connections") == connections + 1);
        }
    }
}
