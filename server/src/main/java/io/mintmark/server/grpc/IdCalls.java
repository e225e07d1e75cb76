package io.mintmark.server.grpc;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.mintmark.Refusal;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Limits;
import io.mintmark.server.service.RequestMetrics;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdResponse;
import io.mintmark.v1.NextIdsRequest;
import io.mintmark.v1.NextIdsResponse;
import io.mintmark.v1.StreamIdsRequest;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code mintmark.v1.IdService}. */
final class IdCalls extends IdServiceGrpc.IdServiceImplBase {
    private static final int DEFAULT_BATCH_SIZE = 4096;
    private static final Metadata.Key<String> CODE = Metadata.Key.of("mintmark-code", Metadata.ASCII_STRING_MARSHALLER);

    private final IdService service;

    IdCalls(IdService service) {
        this.service = service;
    }

    @Override
    public void nextId(NextIdRequest request, StreamObserver<NextIdResponse> reply) {
        new Call<>(reply, ids -> NextIdResponse.newBuilder().setId(ids[0]).build(), 1, 1).send();
    }

    @Override
    public void nextIds(NextIdsRequest request, StreamObserver<NextIdsResponse> reply) {
        try {
            int count = IdService.requireCount(request.getCount());
            new Call<>(reply, IdCalls::batch, count, count).send();
        } catch (IllegalArgumentException e) {
            reply.onError(invalid(String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void streamIds(StreamIdsRequest request, StreamObserver<NextIdsResponse> replies) {
        int batchSize = request.getBatchSize() == 0 ? DEFAULT_BATCH_SIZE : request.getBatchSize();
        if (request.getCount() < 1 || batchSize < 1 || batchSize > Limits.COUNT) {
            replies.onError(invalid("count must be 1 or more, and batch_size at most " + Limits.COUNT));
        } else {
            new Call<>(replies, IdCalls::batch, request.getCount(), batchSize).stream();
        }
    }

    private static NextIdsResponse batch(long[] ids) {
        NextIdsResponse.Builder batch = NextIdsResponse.newBuilder();
        for (long id : ids) {
            batch.addIds(id);
        }
        return batch.build();
    }

    private static StatusRuntimeException invalid(String detail) {
        return Status.INVALID_ARGUMENT.withDescription(detail).asRuntimeException();
    }

    private static StatusRuntimeException unavailable(Refusal refusal) {
        Metadata trailers = new Metadata();
        trailers.put(CODE, refusal.reason().toString());
        return Status.UNAVAILABLE.withDescription(refusal.toString()).asRuntimeException(trailers);
    }

    /** One call. A stream mints a batch only when the last has been sent, and yields to other callers in between. */
    private final class Call<T> implements Runnable {
        private final GrpcConnection connection = GrpcConnection.current();
        private final ServerCallStreamObserver<T> replies;
        private final Function<long[], T> form;
        private final int batchSize;
        private long left;
        private boolean busy;
        private @Nullable CompletableFuture<Runnable> minting;

        Call(StreamObserver<T> replies, Function<long[], T> form, long count, int batchSize) {
            this.replies = (ServerCallStreamObserver<T>) replies;
            this.form = form;
            this.left = count;
            this.batchSize = batchSize;
            this.replies.setOnCancelHandler(this::cancel);
        }

        void stream() {
            replies.setOnReadyThreshold(1);
            replies.setOnReadyHandler(this::sendIfReady);
        }

        void send() {
            busy = true; // For good, if the call ends here.
            if (batchSize == 1) {
                run();
            } else {
                connection.awaitTurn(this);
            }
        }

        @Override
        public void run() {
            if (left == 0) {
                return; // Cancelled as its turn came.
            }
            minting = service.mint(
                    RequestMetrics.Protocol.GRPC,
                    (int) Math.min(left, batchSize),
                    connection.loop(),
                    ids -> () -> onMinted(ids),
                    refusal -> () -> onRefused(refusal));
            var unused = minting.whenComplete((outcome, failure) -> connection.endTurn(this))
                    .thenAccept(Runnable::run)
                    .whenComplete((done, failure) -> {
                        if (failure != null && !replies.isCancelled()) {
                            connection.fail(failure);
                        }
                    });
        }

        private void onMinted(long[] ids) {
            left -= ids.length;
            connection.replied();
            replies.onNext(form.apply(ids));
            if (left == 0) {
                replies.onCompleted();
            } else {
                connection.loop().execute(() -> {
                    busy = false;
                    sendIfReady();
                });
            }
        }

        private void onRefused(Refusal refusal) {
            if (service.isRefusing()) {
                connection.goAway(); // First, so that a retry does not use this connection.
            }
            replies.onError(unavailable(refusal));
        }

        private void sendIfReady() {
            if (busy || left == 0 || !replies.isReady()) {
                return;
            }
            if (service.isStopping()) {
                busy = true;
                onRefused(IdService.DRAINING);
            } else {
                send();
            }
        }

        private void cancel() {
            left = 0;
            connection.endTurn(this);
            if (minting != null) {
                minting.cancel(false);
            }
        }
    }
}
