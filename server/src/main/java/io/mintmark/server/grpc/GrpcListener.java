package io.mintmark.server.grpc;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.util.MutableHandlerRegistry;
import io.mintmark.server.net.Connection;
import io.mintmark.server.net.Network;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Limits;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.ChannelOption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** The gRPC server. Its calls run on the box's own event loops, since none of them blocks. */
public final class GrpcListener {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);
    // Held here so that its level is not collected.
    private static final Logger LIBRARY_LOG = Logger.getLogger("io.grpc");
    // The smallest that HTTP/2 starts with. Requests are tiny.
    private static final int INPUT_WINDOW_BYTES = 65_535;

    /** A call knows its connection only by these. */
    private record Ends(
            @Nullable SocketAddress local, @Nullable SocketAddress remote) {}

    private final Map<Ends, GrpcConnection> connections = new ConcurrentHashMap<>();
    private final MutableHandlerRegistry services = new MutableHandlerRegistry();
    private final Server server;
    // Set before the network opens.
    private volatile @Nullable IdService service;

    /** Binds the port. */
    public GrpcListener(Network network, InetSocketAddress address, @Nullable Supplier<SSLEngine> tls)
            throws IOException {
        // The library logs each malformed connection with a dump of its first bytes, which may be a token.
        LIBRARY_LOG.setLevel(Level.SEVERE);
        server = NettyServerBuilder.forAddress(address)
                // A stock channel tries its next address only if the connection itself fails, and then backs off.
                .channelFactory(() ->
                        network.newListener(tls, () -> requireNonNull(service).checkCanMint(), this::track))
                .bossEventLoopGroup(network.acceptor())
                .workerEventLoopGroup(network.loops())
                .withChildOption(ChannelOption.ALLOCATOR, ByteBufAllocator.DEFAULT)
                .directExecutor()
                .fallbackHandlerRegistry(services)
                .intercept(new WithConnection())
                .flowControlWindow(INPUT_WINDOW_BYTES)
                .maxInboundMessageSize(Limits.BODY_BYTES)
                .maxInboundMetadataSize(Limits.HEADER_BYTES)
                .maxConcurrentCallsPerConnection(Limits.CALLS_PER_GRPC_CONNECTION)
                .handshakeTimeout(Limits.ARRIVAL_SECONDS, SECONDS)
                .maxConnectionIdle(Limits.IDLE_SECONDS, SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .permitKeepAliveTime(Limits.ARRIVAL_SECONDS / 2, SECONDS)
                .build()
                .start();
    }

    public int port() {
        return server.getPort();
    }

    /** Adds the services, and returns what has to run whenever the box's health may have changed. */
    @SuppressWarnings("deprecation") // Many tools speak only the older reflection.
    public Runnable serve(IdService ids, Access access) {
        service = ids;
        ServerInterceptor token = new ServerInterceptor() {
            @Override
            public <Q, A> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                return access.admitsHeader(headers.get(AUTHORIZATION))
                        ? next.startCall(call, headers)
                        : fail(
                                call,
                                Status.UNAUTHENTICATED.withDescription(
                                        "send this box's token as 'authorization: Bearer TOKEN'"));
            }
        };
        services.addService(ServerInterceptors.intercept(new IdCalls(ids), token));
        services.addService(ServerInterceptors.intercept(ProtoReflectionServiceV1.newInstance(), token));
        services.addService(
                ServerInterceptors.intercept(io.grpc.protobuf.services.ProtoReflectionService.newInstance(), token));
        Health health = new Health(ids);
        services.addService(health); // Open to all, as /readyz is.
        return health::update;
    }

    /** Takes no more calls. Each connection closes when its calls have ended. */
    public void drain() {
        server.shutdown();
    }

    private GrpcConnection track(Connection accepted) {
        Ends ends =
                new Ends(accepted.channel().localAddress(), accepted.channel().remoteAddress());
        GrpcConnection connection = new GrpcConnection(accepted);
        connections.put(ends, connection);
        var unused = accepted.channel().closeFuture().addListener(closed -> connections.remove(ends, connection));
        return connection;
    }

    private static <Q> ServerCall.Listener<Q> fail(ServerCall<Q, ?> call, Status status) {
        call.close(status, new Metadata());
        return new ServerCall.Listener<>() {};
    }

    private final class WithConnection implements ServerInterceptor {
        @Override
        public <Q, A> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
            GrpcConnection connection = connections.get(new Ends(
                    call.getAttributes().get(Grpc.TRANSPORT_ATTR_LOCAL_ADDR),
                    call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR)));
            return connection == null
                    ? fail(call, Status.UNAVAILABLE.withDescription("the connection has closed"))
                    : Contexts.interceptCall(
                            Context.current().withValue(GrpcConnection.KEY, connection), call, headers, next);
        }
    }
}
