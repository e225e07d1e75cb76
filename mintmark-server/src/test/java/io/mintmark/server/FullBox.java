package io.mintmark.server;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A real box with node id 17 that listens on all three protocols. */
record FullBox(BoxProcess http, int grpcPort, int respPort, List<ManagedChannel> channels) implements AutoCloseable {
    static FullBox start(Path folder, Map<String, String> environment, String... more) {
        int grpc = Ports.free();
        int resp = Ports.free();
        Stream<String> options = Stream.of(
                "--registry",
                "file:registry",
                "--node-id",
                "17",
                "--grpc-listen",
                "127.0.0.1:" + grpc,
                "--resp-listen",
                "127.0.0.1:" + resp);
        BoxProcess box = BoxProcess.start(
                folder,
                Ports.free(),
                environment,
                Stream.concat(options, Stream.of(more)).toList());
        return new FullBox(box.ready(), grpc, resp, new CopyOnWriteArrayList<>());
    }

    ManagedChannel channel() {
        return channel(InsecureChannelCredentials.create());
    }

    ManagedChannel channel(ChannelCredentials credentials) {
        ManagedChannel channel = Grpc.newChannelBuilderForAddress("127.0.0.1", grpcPort, credentials)
                .build();
        channels.add(channel);
        return channel;
    }

    /** Sends text in the Redis protocol, and returns all that comes back. */
    String resp(String commands) throws IOException {
        try (Wire wire = new Wire(respPort)) {
            return wire.send(commands).finish();
        }
    }

    double metric(String name) {
        return http.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        channels.forEach(ManagedChannel::shutdownNow);
        http.close();
    }
}
