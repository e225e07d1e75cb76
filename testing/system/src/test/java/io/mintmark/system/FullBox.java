package io.mintmark.system;

import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Ports;
import io.mintmark.v1.IdServiceGrpc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A real box that listens on all three protocols. Its node id is 17 unless another is given. */
record FullBox(BoxProcess http, int grpcPort, int respPort, List<ManagedChannel> channels) implements AutoCloseable {
    static FullBox start(Path folder, Map<String, String> environment, String... more) {
        return start(folder, 17, environment, more);
    }

    static FullBox start(Path folder, int nodeId, Map<String, String> environment, String... more) {
        return start(folder, nodeId, List.of(Ports.free(), Ports.free(), Ports.free()), environment, more);
    }

    /** Starts another box on this one's ports. */
    FullBox startAgain(Path folder, int nodeId, String... more) {
        return start(folder, nodeId, ports(), Map.of(), more);
    }

    private static FullBox start(
            Path folder, int nodeId, List<Integer> ports, Map<String, String> environment, String... more) {
        int grpc = ports.get(1);
        int resp = ports.get(2);
        Stream<String> options = Stream.of(
                "--registry",
                "file:registry",
                "--node-id",
                "" + nodeId,
                "--grpc-listen",
                "127.0.0.1:" + grpc,
                "--resp-listen",
                "127.0.0.1:" + resp);
        BoxProcess box = BoxProcess.start(
                folder,
                ports.get(0),
                environment,
                Stream.concat(options, Stream.of(more)).toList());
        return new FullBox(box.ready(), grpc, resp, new CopyOnWriteArrayList<>());
    }

    List<Integer> ports() {
        return List.of(http.port(), grpcPort, respPort);
    }

    static IdServiceGrpc.IdServiceBlockingStub stub(ManagedChannel channel, String authorization) {
        Metadata headers = new Metadata();
        if (!authorization.isEmpty()) {
            headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), authorization);
        }
        return IdServiceGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
    }

    ManagedChannel channel(Path trusted) {
        try {
            return channel(TlsChannelCredentials.newBuilder()
                    .trustManager(trusted.toFile())
                    .build());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
