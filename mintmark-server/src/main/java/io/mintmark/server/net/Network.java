package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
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
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A box's event loops, with its listeners and their connections. A listener accepts nobody until {@link #open}, so the
 * ports can be taken before there is anything to serve.
 */
public final class Network implements AutoCloseable {
    /** Bounds the requests that one connection can queue. */
    private static final int LARGEST_READ_BYTES = 8192;

    // Lets a request that is already on the wire arrive before its connection counts as idle.
    private static final long DRAIN_GRACE_MILLIS = 100;
    private static final long DRAIN_PATIENCE_SECONDS = 10;

    // Half of the cores: the kernel's share of each request needs the rest.
    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
            new DefaultThreadFactory("mintmark-io"),
            NioIoHandler.newFactory());
    private final ChannelGroup listeners = new DefaultChannelGroup(loops.next());
    private final ChannelGroup connections = new DefaultChannelGroup(loops.next());
    private final AtomicLong unreadBytes = new AtomicLong();
    private final Rejections rejections;

    public Network(Rejections rejections) {
        this.rejections = rejections;
    }

    /** Binds a port for conversations, and returns its number. */
    public int listen(InetSocketAddress address, @Nullable SslContext tls, Supplier<Conversation> conversations)
            throws IOException {
        ChannelFuture bound = new ServerBootstrap()
                .group(loops)
                .channelFactory(this::newListener)
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, Guard.WATER_MARKS)
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(64, 1024, LARGEST_READ_BYTES))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel connection) {
                        converse(connection, tls, conversations.get());
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(bound.cause());
        }
        return ((InetSocketAddress) bound.channel().localAddress()).getPort();
    }

    /** A listener for a server with a protocol stack of its own. A connection past the limit is closed without a word. */
    public ServerChannel newCountedListener() {
        ServerChannel listener = newListener();
        listener.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) {
                Channel connection = (Channel) accepted;
                if (admit(connection)) {
                    context.fireChannelRead(connection);
                } else {
                    rejections.count(Rejections.Cause.TOO_MANY_CONNECTIONS);
                    connection.unsafe().closeForcibly(); // It has no event loop yet, which close() needs.
                }
            }
        });
        return listener;
    }

    public int connectionCount() {
        return connections.size();
    }

    public EventLoopGroup loops() {
        return loops;
    }

    /** The event loop that is running the caller. */
    public EventExecutor currentLoop() {
        for (EventExecutor loop : loops) {
            if (loop.inEventLoop()) {
                return loop;
            }
        }
        throw new IllegalStateException("not on an event loop");
    }

    public void open() {
        listeners.forEach(listener -> listener.config().setAutoRead(true));
    }

    /** Stops listening, and lets the requests under way finish, for at most 10 s. */
    public void drain() {
        listeners.close().awaitUninterruptibly();
        loops.schedule(() -> connections.forEach(Network::drainOne), DRAIN_GRACE_MILLIS, MILLISECONDS)
                .awaitUninterruptibly();
        connections.newCloseFuture().awaitUninterruptibly(DRAIN_PATIENCE_SECONDS, SECONDS);
    }

    @Override
    public void close() {
        loops.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    }

    private ServerChannel newListener() {
        ServerChannel listener = new NioServerSocketChannel();
        listener.config().setAutoRead(false);
        listeners.add(listener);
        return listener;
    }

    private boolean admit(Channel connection) {
        return connections.size() < Limits.CONNECTIONS && connections.add(connection);
    }

    private void converse(Channel connection, @Nullable SslContext tls, Conversation conversation) {
        if (tls != null) {
            SslHandler handler = tls.newHandler(connection.alloc());
            handler.setHandshakeTimeout(Limits.ARRIVAL_SECONDS, SECONDS);
            connection.pipeline().addLast(handler);
        }
        conversation.install(connection.pipeline(), new Guard(connection, conversation, rejections, unreadBytes));
        if (!admit(connection)) {
            connection
                    .eventLoop()
                    .execute(() -> conversation.reject(
                            Rejections.Cause.TOO_MANY_CONNECTIONS,
                            "this box already has " + Limits.CONNECTIONS + " connections"));
        }
    }

    private static void drainOne(Channel connection) {
        connection.eventLoop().execute(() -> {
            Conversation conversation = connection.pipeline().get(Conversation.class);
            if (conversation != null) {
                conversation.drain();
            }
        });
    }
}
