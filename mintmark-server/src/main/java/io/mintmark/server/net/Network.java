package io.mintmark.server.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A box's event loops, with its listeners and their connections. */
public final class Network implements AutoCloseable {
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

    /** A port that is bound, so that nothing else can take it, but accepts no connection yet. */
    public final class Port extends ChannelInitializer<Channel> {
        private final Channel listener;
        private volatile @Nullable Supplier<Conversation> protocol;

        private Port(InetSocketAddress address) throws IOException {
            ChannelFuture bound = new ServerBootstrap()
                    .group(loops)
                    .channel(NioServerSocketChannel.class)
                    .option(ChannelOption.AUTO_READ, false)
                    .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                    .childOption(
                            ChannelOption.RECVBUF_ALLOCATOR,
                            new AdaptiveRecvByteBufAllocator(64, 1024, LARGEST_READ_BYTES))
                    .childHandler(this)
                    .bind(address)
                    .awaitUninterruptibly();
            if (!bound.isSuccess()) {
                throw new IOException(bound.cause().getMessage(), bound.cause());
            }
            listener = bound.channel();
            listeners.add(listener);
        }

        public int number() {
            return ((InetSocketAddress) listener.localAddress()).getPort();
        }

        public void serve(Supplier<Conversation> conversations) {
            protocol = conversations;
            listener.config().setAutoRead(true);
        }

        @Override
        protected void initChannel(Channel connection) {
            connections.add(connection);
            requireNonNull(protocol).get().install(connection.pipeline());
        }
    }

    public Port bind(InetSocketAddress address) throws IOException {
        return new Port(address);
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

    private static void drainOne(Channel connection) {
        connection.eventLoop().execute(() -> {
            Conversation conversation = connection.pipeline().get(Conversation.class);
            if (conversation != null) {
                conversation.drain();
            }
        });
    }
}
