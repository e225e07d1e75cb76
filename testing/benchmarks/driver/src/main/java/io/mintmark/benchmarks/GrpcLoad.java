package io.mintmark.benchmarks;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdResponse;
import io.mintmark.v1.StreamIdsRequest;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Calls a box through grpc-java, on one connection. */
final class GrpcLoad implements AutoCloseable {
    private final ManagedChannel channel;

    GrpcLoad(int port) {
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", port, InsecureChannelCredentials.create())
                .directExecutor()
                .disableRetry()
                .build();
    }

    void singles(BooleanSupplier running, LongAdder ids) {
        Stream.generate(() -> callInTurn(running, ids))
                .limit(Load.CONNECTIONS)
                .toList()
                .forEach(CompletableFuture::join);
    }

    void stream(BooleanSupplier running, LongAdder ids) {
        while (running.getAsBoolean()) {
            IdServiceGrpc.newBlockingStub(channel)
                    .streamIds(StreamIdsRequest.newBuilder().setCount(4_000_000).build())
                    .forEachRemaining(batch -> ids.add(batch.getIdsCount()));
        }
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    private CompletableFuture<Boolean> callInTurn(BooleanSupplier running, LongAdder ids) {
        IdServiceGrpc.IdServiceStub stub = IdServiceGrpc.newStub(channel);
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        stub.nextId(NextIdRequest.getDefaultInstance(), new StreamObserver<>() {
            @Override
            public void onNext(NextIdResponse response) {
                ids.increment();
            }

            @Override
            public void onError(Throwable failure) {
                done.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {
                if (running.getAsBoolean()) {
                    stub.nextId(NextIdRequest.getDefaultInstance(), this);
                } else {
                    done.complete(true);
                }
            }
        });
        return done;
    }
}
