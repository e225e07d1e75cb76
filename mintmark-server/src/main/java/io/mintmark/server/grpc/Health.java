package io.mintmark.server.grpc;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.grpc.Status;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.mintmark.server.service.IdService;
import io.mintmark.v1.IdServiceGrpc;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The standard health service. The box as a whole, and its ID service, are serving while {@code /readyz} succeeds. */
final class Health extends HealthGrpc.HealthImplBase {
    private static final Set<String> KNOWN = Set.of("", IdServiceGrpc.SERVICE_NAME);
    private static final long WATCH_EVERY_MILLIS = 200;

    private final IdService service;
    private final Supplier<ScheduledExecutorService> currentLoop;

    Health(IdService service, Supplier<ScheduledExecutorService> currentLoop) {
        this.service = service;
        this.currentLoop = currentLoop;
    }

    @Override
    public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> reply) {
        if (KNOWN.contains(request.getService())) {
            reply.onNext(healthOf(request));
            reply.onCompleted();
        } else {
            reply.onError(Status.NOT_FOUND
                    .withDescription("the one service is " + IdServiceGrpc.SERVICE_NAME)
                    .asRuntimeException());
        }
    }

    @Override
    public void watch(HealthCheckRequest request, StreamObserver<HealthCheckResponse> replies) {
        ServerCallStreamObserver<HealthCheckResponse> watcher = (ServerCallStreamObserver<HealthCheckResponse>) replies;
        watcher.setOnCancelHandler(() -> {}); // Without one, a late message would throw.
        report(request, watcher, null);
    }

    private void report(
            HealthCheckRequest request,
            ServerCallStreamObserver<HealthCheckResponse> watcher,
            @Nullable HealthCheckResponse last) {
        boolean draining = service.isDraining();
        HealthCheckResponse health = healthOf(request);
        if (!health.equals(last)) {
            watcher.onNext(health);
        }
        if (draining) {
            watcher.onCompleted(); // An open watch would hold up the shutdown.
        } else if (!watcher.isCancelled()) {
            var unused = currentLoop
                    .get()
                    .schedule(() -> report(request, watcher, health), WATCH_EVERY_MILLIS, MILLISECONDS);
        }
    }

    private HealthCheckResponse healthOf(HealthCheckRequest request) {
        ServingStatus readiness = service.unreadiness() == null ? ServingStatus.SERVING : ServingStatus.NOT_SERVING;
        return HealthCheckResponse.newBuilder()
                .setStatus(KNOWN.contains(request.getService()) ? readiness : ServingStatus.SERVICE_UNKNOWN)
                .build();
    }
}
