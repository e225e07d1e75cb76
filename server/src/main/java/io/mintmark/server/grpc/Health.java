package io.mintmark.server.grpc;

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
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The standard health service. The box as a whole, and its ID service, are serving while {@code /readyz} succeeds. */
final class Health extends HealthGrpc.HealthImplBase {
    private static final Set<String> KNOWN = Set.of("", IdServiceGrpc.SERVICE_NAME);

    private record State(ServingStatus status, boolean stopping) {}

    private final IdService service;
    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private volatile State state;

    Health(IdService service) {
        this.service = service;
        this.state = readState();
    }

    @Override
    public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> reply) {
        if (KNOWN.contains(request.getService())) {
            reply.onNext(response(readState().status));
            reply.onCompleted();
        } else {
            reply.onError(Status.NOT_FOUND
                    .withDescription("the one service is " + IdServiceGrpc.SERVICE_NAME)
                    .asRuntimeException());
        }
    }

    @Override
    public void watch(HealthCheckRequest request, StreamObserver<HealthCheckResponse> replies) {
        update();
        new Watch(KNOWN.contains(request.getService()), (ServerCallStreamObserver<HealthCheckResponse>) replies)
                .start();
    }

    /** Tells the watches of a change, if there is one. */
    synchronized void update() {
        State now = readState();
        if (!now.equals(state)) {
            state = now;
            watches.forEach(watch -> watch.connection.loop().execute(watch::report));
        }
    }

    private State readState() {
        boolean stopping = service.isStopping();
        return new State(
                service.notReadyReason() == null ? ServingStatus.SERVING : ServingStatus.NOT_SERVING, stopping);
    }

    private static HealthCheckResponse response(ServingStatus status) {
        return HealthCheckResponse.newBuilder().setStatus(status).build();
    }

    private final class Watch {
        final GrpcConnection connection = GrpcConnection.current();
        private final boolean known;
        private final ServerCallStreamObserver<HealthCheckResponse> replies;
        private @Nullable ServingStatus reported;

        Watch(boolean known, ServerCallStreamObserver<HealthCheckResponse> replies) {
            this.known = known;
            this.replies = replies;
        }

        void start() {
            replies.setOnCancelHandler(this::end);
            replies.setOnReadyHandler(this::report);
            watches.add(this);
            connection.watches++;
            report();
        }

        void report() {
            State now = state;
            ServingStatus status = known ? now.status : ServingStatus.SERVICE_UNKNOWN;
            if (status != reported && replies.isReady() && watches.contains(this)) {
                reported = status;
                replies.onNext(response(status));
            }
            if (now.stopping && end()) {
                replies.onCompleted(); // An open watch would hold up the shutdown.
            }
        }

        private boolean end() {
            boolean open = watches.remove(this);
            connection.watches -= open ? 1 : 0;
            return open;
        }
    }
}
