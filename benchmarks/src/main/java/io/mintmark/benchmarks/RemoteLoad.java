package io.mintmark.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.stub.StreamObserver;
import io.mintmark.IdSource;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Together;
import io.mintmark.v1.IdServiceGrpc;
import io.mintmark.v1.NextIdRequest;
import io.mintmark.v1.NextIdResponse;
import io.mintmark.v1.StreamIdsRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Times the interfaces that no stock load generator speaks. Arguments: the box's HTTP port, its gRPC port, seconds. */
public final class RemoteLoad {
    private static final int GRPC_CALLS_AT_ONCE = 32;
    private static final int CLIENT_THREADS = 64;

    /** Keeps asking until {@code running} is false, and adds up the IDs. */
    private interface Work {
        void run(BooleanSupplier running, LongAdder ids) throws Exception;
    }

    private RemoteLoad() {}

    public static void main(String[] args) throws Exception {
        int seconds = Integer.parseInt(args[2]);
        ManagedChannel channel = Grpc.newChannelBuilderForAddress(
                        "127.0.0.1", Integer.parseInt(args[1]), InsecureChannelCredentials.create())
                .directExecutor()
                .build();
        MintmarkClient.Builder builder = MintmarkClient.builder().servers("http://127.0.0.1:" + args[0]);
        try (MintmarkClient plain = builder.build();
                MintmarkClient prefetching =
                        builder.prefetch(10_000, Duration.ofSeconds(1)).build()) {
            time("gRPC NextId", seconds, (running, ids) -> unary(channel, running, ids));
            time("gRPC StreamIds", seconds, (running, ids) -> stream(channel, running, ids));
            time("Java client, 64 threads", seconds, (running, ids) -> call(plain, CLIENT_THREADS, running, ids));
            time("Java client, prefetch", seconds, (running, ids) -> call(prefetching, 1, running, ids));
        } finally {
            channel.shutdownNow();
        }
    }

    /** The first of two equal stretches warms this process up. */
    private static void time(String name, int seconds, Work work) throws Exception {
        double rate = 0;
        for (int stretch = 0; stretch < 2; stretch++) {
            LongAdder ids = new LongAdder();
            Future<Boolean> over = new CompletableFuture<Boolean>().completeOnTimeout(true, seconds, SECONDS);
            long startNanos = System.nanoTime();
            work.run(() -> !over.isDone(), ids);
            rate = ids.sum() * 1e9 / (System.nanoTime() - startNanos);
        }
        System.out.printf("%-28s %9.0f IDs/s%n", name, rate);
    }

    private static void unary(ManagedChannel channel, BooleanSupplier running, LongAdder ids) {
        IdServiceGrpc.IdServiceStub stub = IdServiceGrpc.newStub(channel);
        Stream.generate(() -> {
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
                })
                .limit(GRPC_CALLS_AT_ONCE)
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static void stream(ManagedChannel channel, BooleanSupplier running, LongAdder ids) {
        while (running.getAsBoolean()) {
            IdServiceGrpc.newBlockingStub(channel)
                    .streamIds(StreamIdsRequest.newBuilder().setCount(2_000_000).build())
                    .forEachRemaining(batch -> ids.add(batch.getIdsCount()));
        }
    }

    private static void call(IdSource source, int threads, BooleanSupplier running, LongAdder ids) throws Exception {
        Together.run(threads, thread -> {
            while (running.getAsBoolean()) {
                source.nextId();
                ids.increment();
            }
            return thread;
        });
    }
}
