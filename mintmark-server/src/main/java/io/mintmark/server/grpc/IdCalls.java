package io.mintmark.server.grpc;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.mintmark.Refusal;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Traffic;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdResponse;
import io.mintmark.v1.NextIdsRequest;
import io.mintmark.v1.NextIdsResponse;
import io.mintmark.v1.StreamIdsRequest;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code mintmark.v1.IdService}. */
final class IdCalls extends IdServiceGrpc.IdServiceImplBase {
    private static final int DEFAULT_BATCH_SIZE = 4096;
    private static final Metadata.Key<String> CODE = Metadata.Key.of("mintmark-code", Metadata.ASCII_STRING_MARSHALLER);

    private final IdService service;
    private final Supplier<ScheduledExecutorService> currentLoop;

    IdCalls(IdService service, Supplier<ScheduledExecutorService> currentLoop) {
        this.service = service;
        this.currentLoop = currentLoop;
    }

    @Override
    public void nextId(NextIdRequest request, StreamObserver<NextIdResponse> reply) {
        mint(1, reply, ids -> NextIdResponse.newBuilder().setId(ids[0]).build(), reply::onCompleted);
    }

    @Override
    public void nextIds(NextIdsRequest request, StreamObserver<NextIdsResponse> reply) {
        mint(request.getCount(), reply, IdCalls::batch, reply::onCompleted);
    }

    @Override
    public void streamIds(StreamIdsRequest request, StreamObserver<NextIdsResponse> replies) {
        int batchSize = request.getBatchSize() == 0 ? DEFAULT_BATCH_SIZE : request.getBatchSize();
        if (request.getCount() < 1 || batchSize < 1 || batchSize > Limits.COUNT) {
            replies.onError(invalid("count must be 1 or more, and batch_size at most " + Limits.COUNT));
        } else {
            new IdStream((ServerCallStreamObserver<NextIdsResponse>) replies, request.getCount(), batchSize).start();
        }
    }

    /** Sends one message and goes on with {@code then}, or else ends the call with the reason. */
    private <T> void mint(int count, StreamObserver<T> reply, Function<long[], T> form, Runnable then) {
        try {
            var unused = service.<Runnable>mint(
                            Traffic.Protocol.GRPC,
                            count,
                            currentLoop.get(),
                            ids -> () -> {
                                reply.onNext(form.apply(ids));
                                then.run();
                            },
                            refusal -> () -> reply.onError(unavailable(refusal)))
                    .thenAccept(Runnable::run);
        } catch (IllegalArgumentException e) {
            reply.onError(invalid(String.valueOf(e.getMessage())));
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

    /** Mints a batch only when the transport has room for it, and yields to other callers between batches. */
    private final class IdStream {
        private final ServerCallStreamObserver<NextIdsResponse> replies;
        private final int batchSize;
        private long left;
        private boolean busy;

        IdStream(ServerCallStreamObserver<NextIdsResponse> replies, long count, int batchSize) {
            this.replies = replies;
            this.left = count;
            this.batchSize = batchSize;
        }

        void start() {
            replies.setOnCancelHandler(() -> left = 0);
            replies.setOnReadyHandler(this::sendIfReady);
        }

        private void sendIfReady() {
            if (busy || left == 0 || !replies.isReady()) {
                return;
            }
            busy = true; // For good, if the call ends here.
            if (service.isDraining()) {
                replies.onError(unavailable(IdService.DRAINING));
                return;
            }
            int count = (int) Math.min(left, batchSize);
            left -= count;
            mint(
                    count,
                    replies,
                    IdCalls::batch,
                    left == 0
                            ? replies::onCompleted
                            : () -> currentLoop.get().execute(() -> {
                                busy = false;
                                sendIfReady();
                            }));
        }
    }
}
