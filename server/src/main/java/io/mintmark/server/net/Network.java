package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * A box's event loops, with its listeners and their connections. A listener accepts nobody until {@link #open}, so the
 * ports can be taken before there is anything to serve.
 */
public final class Network implements AutoCloseable {
    // Lets a request that is already on the wire arrive before its connection counts as idle.
    private static final long DRAIN_GRACE_MILLIS = 100;
    private static final long DRAIN_TIMEOUT_SECONDS = 10;
    // Half of the cores: the kernel's share of each request needs the rest.
    private static final int THREADS = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);

    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            THREADS, new DefaultThreadFactory("mintmark-io"), NioIoHandler.newFactory());
    // On a busy loop, a listener would get its turn too seldom to empty its backlog.
    private final EventLoopGroup acceptor =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("mintmark-accept"), NioIoHandler.newFactory());
    private final HandshakeQueue handshakes = new HandshakeQueue(THREADS);
    private final ChannelGroup listeners = new DefaultChannelGroup(loops.next());
    private final Rejections rejections;
    private final ConnectionLimits limits;

    public Network(Rejections rejections) {
        this.rejections = rejections;
        this.limits = new ConnectionLimits(rejections);
    }

    /** Binds a port for HTTP or the Redis protocol, and returns its number. */
    public int listen(
            InetSocketAddress address, @Nullable Supplier<SSLEngine> tls, Supplier<ConnectionHandler> handlers)
            throws IOException {
        Function<Connection, Connection.Protocol> start =
                connection -> handlers.get().install(connection, rejections);
        ChannelFuture bound = new ServerBootstrap()
                .group(acceptor, loops)
                .channelFactory(() -> newListener(tls, () -> true, start))
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, Connection.WATER_MARKS)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {} // The listener has filled the pipeline.
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(bound.cause());
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    /** A listener that puts each connection under the limits and TLS, or closes it while it is not {@code accepting}. */
    public ServerChannel newListener(
            @Nullable Supplier<SSLEngine> tls,
            BooleanSupplier accepting,
            Function<Connection, Connection.Protocol> start) {
        ServerChannel listener = new NioServerSocketChannel();
        listener.config().setAutoRead(false);
        listener.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) throws InterruptedException {
                Channel channel = (Channel) accepted;
                if (accepting.getAsBoolean() && limits.admitSocket()) {
                    var unused = new Connection(channel, limits, tls == null ? null : secure(channel, tls), start);
                    context.fireChannelRead(channel);
                } else {
                    channel.unsafe().closeForcibly(); // It has no event loop yet, which close() needs.
                }
            }
        });
        listeners.add(listener);
        return listener;
    }

    public int connectionCount() {
        return limits.count();
    }

    /** The memory that all connections together are taken to hold. */
    public long heldBytes() {
        return limits.heldBytes();
    }

    public EventLoopGroup acceptor() {
        return acceptor;
    }

    public EventLoopGroup loops() {
        return loops;
    }

    public void open() {
        listeners.forEach(listener -> listener.config().setAutoRead(true));
    }

    /** Asks the callers that are connected now to go to another box. */
    public void shed() {
        forEachConnection(Connection.Protocol::shed);
    }

    /** Stops listening, and lets the requests under way finish, for at most 10 s. */
    public void drain() {
        listeners.close().awaitUninterruptibly();
        loops.schedule(() -> forEachConnection(Connection.Protocol::drain), DRAIN_GRACE_MILLIS, MILLISECONDS)
                .awaitUninterruptibly();
        ChannelGroup left = new DefaultChannelGroup(loops.next());
        limits.all().forEach(connection -> left.add(connection.channel()));
        left.newCloseFuture().awaitUninterruptibly(DRAIN_TIMEOUT_SECONDS, SECONDS);
    }

    @Override
    public void close() {
        acceptor.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
        loops.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
        handshakes.close();
    }

    private SslHandler secure(Channel channel, Supplier<SSLEngine> tls) {
        SslHandler handler = new SslHandler(tls.get(), handshakes.executorFor(channel));
        handler.setHandshakeTimeout(Limits.ARRIVAL_SECONDS, SECONDS);
        return handler;
    }

    private void forEachConnection(Consumer<Connection.Protocol> action) {
        limits.all().forEach(it -> it.channel().eventLoop().execute(() -> action.accept(it.protocol)));
    }
}
