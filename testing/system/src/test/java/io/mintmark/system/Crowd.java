package io.mintmark.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps many connections to a box misbehaving. Each is replaced after 10 to 20 s, whatever the box did with it. */
final class Crowd implements AutoCloseable {
    private static final int ARRIVAL_MICROS = 250;

    final AtomicInteger sent = new AtomicInteger();
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final FullBox box;
    private final SslContext tls;
    private final Random random;
    private int size;

    /** Without TLS, {@code tls} is null. */
    Crowd(FullBox box, SslContext tls) {
        this.box = box;
        this.tls = tls;
        long seed = Long.getLong("crowd.seed", System.nanoTime());
        System.out.println("a crowd from -Dcrowd.seed=" + seed);
        this.random = new Random(seed);
    }

    Crowd add(Abuse abuse, int count, int scale) {
        byte[] bytes = abuse.bytes(scale).getBytes(ISO_8859_1);
        ByteBuf shared = Unpooled.unreleasableBuffer(Unpooled.directBuffer().writeBytes(bytes));
        size += count;
        for (int i = 0; i < count; i++) {
            later(random.nextLong(1 + size * ARRIVAL_MICROS / 1000), () -> connect(abuse, shared));
        }
        return this;
    }

    boolean hasArrived() {
        return sent.get() >= size;
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, MILLISECONDS).awaitUninterruptibly();
    }

    private void connect(Abuse abuse, ByteBuf bytes) {
        Channel channel = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .localAddress("127.0.0." + (2 + random.nextInt(8)), 0) // As if from eight other machines.
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.SO_RCVBUF, 4096)
                .option(ChannelOption.SO_SNDBUF, 32_768)
                .option(ChannelOption.SO_LINGER, 0) // Or the closed ones would use up the local ports.
                .handler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelActive(ChannelHandlerContext context) {
                        if (tls != null && abuse != Abuse.UNFINISHED_HANDSHAKE) {
                            SslHandler handler = tls.newHandler(context.alloc());
                            handler.setCloseNotifyFlushTimeoutMillis(1);
                            context.pipeline().addFirst(handler);
                        }
                        var unused = context.writeAndFlush(bytes.duplicate());
                        sent.incrementAndGet();
                    }

                    @Override
                    public void exceptionCaught(ChannelHandlerContext context, Throwable cutOff) {}
                })
                .connect("127.0.0.1", abuse.port(box, random))
                .channel();
        later(10_000 + random.nextInt(10_000), () -> {
            var unused = channel.close();
            connect(abuse, bytes);
        });
    }

    private void later(long millis, Runnable work) {
        var unused = loop.schedule(work, millis, MILLISECONDS);
    }
}
