package io.mintmark.server.grpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerInterceptors;
import io.grpc.Status;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import io.grpc.util.MutableHandlerRegistry;
import io.mintmark.server.net.Network;
import io.mintmark.server.net.TlsFiles;
import io.mintmark.server.service.Access;
import io.mintmark.server.service.IdService;
import io.mintmark.server.service.Limits;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The gRPC server. Its calls run on the box's own event loops, since none of them blocks. */
public final class GrpcListener {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    // Held here so that its level is not collected.
    private static final Logger LIBRARY_LOG = Logger.getLogger("io.grpc");

    private final MutableHandlerRegistry services = new MutableHandlerRegistry();
    private final Network network;
    private final Server server;

    /** Binds the port. */
    public GrpcListener(Network network, InetSocketAddress address, @Nullable TlsFiles tls) throws IOException {
        // The library logs each malformed connection with a dump of its first bytes, which may be a token.
        LIBRARY_LOG.setLevel(Level.SEVERE);
        this.network = network;
        NettyServerBuilder builder = NettyServerBuilder.forAddress(address)
                .channelFactory(network::newCountedListener)
                .bossEventLoopGroup(network.loops())
                .workerEventLoopGroup(network.loops())
                .directExecutor()
                .fallbackHandlerRegistry(services)
                .maxInboundMessageSize(Limits.BODY_BYTES)
                .maxInboundMetadataSize(Limits.HEADER_BYTES)
                .maxConcurrentCallsPerConnection(Limits.CALLS_PER_GRPC_CONNECTION)
                .handshakeTimeout(Limits.ARRIVAL_SECONDS, SECONDS)
                .maxConnectionIdle(Limits.IDLE_SECONDS, SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .permitKeepAliveTime(Limits.ARRIVAL_SECONDS / 2, SECONDS);
        if (tls != null) {
            builder.sslContext(
                    GrpcSslContexts.configure(tls.builder(), SslProvider.JDK).build());
        }
        server = builder.build().start();
    }

    public int port() {
        return server.getPort();
    }

    public void serve(IdService service, Access access) {
        ServerInterceptor token = new ServerInterceptor() {
            @Override
            public <Q, A> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                if (access.admitsHeader(headers.get(AUTHORIZATION))) {
                    return next.startCall(call, headers);
                }
                call.close(
                        Status.UNAUTHENTICATED.withDescription(
                                "send this box's token as 'authorization: Bearer TOKEN'"),
                        new Metadata());
                return new ServerCall.Listener<>() {};
            }
        };
        services.addService(ServerInterceptors.intercept(new IdCalls(service, network::currentLoop), token));
        services.addService(ServerInterceptors.intercept(ProtoReflectionServiceV1.newInstance(), token));
        services.addService(new Health(service, network::currentLoop)); // Open to all, as /readyz is.
    }

    /** Takes no more calls. Each connection closes when its calls have ended. */
    public void drain() {
        server.shutdown();
    }
}
