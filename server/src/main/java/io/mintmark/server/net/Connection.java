package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslHandler;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Function;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/**
 * One caller's connection, on any protocol. It stands first in the pipeline, and keeps {@link ConnectionLimits} told of
 * the memory that the connection holds. The sizes here are upper bounds of what a heap dump shows.
 */
public final class Connection extends ChannelDuplexHandler {
    static final WriteBufferWaterMark WATER_MARKS = new WriteBufferWaterMark(8192, 16_384);

    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final int SOCKET_BYTES = 4096;
    private static final int TLS_BYTES = 8192;
    private static final int HANDSHAKE_BYTES = 32_768;
    // The buffers of TLS and of a decoder each grow by doubling, and never shrink.
    private static final int BUFFER_GROWTH = 4;
    private static final int ORDINARY_INPUT_BYTES = 2048;
    private static final int MAX_BUFFERED_INPUT_BYTES = 65_536;
    private static final int FEW_FROM_ONE_ADDRESS = 8;
    private static final int STRANGER_WEIGHT = 8;

    /** What a protocol adds to a connection. Every method is called on the connection's event loop. */
    public interface Protocol {
        /** The memory held for requests that are not answered yet, and for the protocol's own state. */
        long heldBytes();

        /** Asks the caller to go to another box, and loses no request. */
        void shed();

        /** The same, for a box that is about to stop. */
        default void drain() {
            shed();
        }

        /** The connection is closed at once after this. */
        default void onEviction() {}
    }

    private final Channel channel;
    private final ConnectionLimits limits;
    private final @Nullable SslHandler tls;
    private final long openedNanos = System.nanoTime();
    final InetAddress caller;
    final Protocol protocol;

    private long readBytes;
    private long readBytesAtReply;
    private long largestInputBytes;
    private @Nullable Boolean hasCertificate;
    private boolean hasNewInput;
    private boolean removed;

    // Other event loops read these when they choose whom to evict.
    private volatile boolean cameInCrowd;
    private volatile long heldBytes;
    private volatile long repliedNanos = openedNanos;

    Connection(
            Channel channel, ConnectionLimits limits, @Nullable SslHandler tls, Function<Connection, Protocol> start) {
        this.channel = channel;
        this.caller = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        channel.config().setRecvByteBufAllocator(new ReadPolicy(this, limits));
        this.limits = limits;
        this.tls = tls;
        channel.pipeline().addLast(this);
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
        this.protocol = start.apply(this);
    }

    public Channel channel() {
        return channel;
    }

    public long ageNanos() {
        return System.nanoTime() - openedNanos;
    }

    /** All the bytes that the caller has sent. */
    public long readBytes() {
        return readBytes;
    }

    /** Notes a reply. A connection that gets replies is the last to be evicted. */
    public void replied() {
        readBytesAtReply = readBytes;
        repliedNanos = System.nanoTime();
    }

    /** Closes the connection after a failure that is the box's own. One of the JVM ends the process, as Netty would not. */
    public void fail(Throwable failure) {
        if (Throwables.getRootCause(failure) instanceof VirtualMachineError) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
        LOG.log(Level.ERROR, "closing a connection after an unexpected failure", failure);
        closeAtOnce();
    }

    /** Whether the caller showed a certificate. The handshake has already refused one that the box does not trust. */
    public boolean hasCertificate() {
        if (hasCertificate == null) {
            try {
                hasCertificate = tls != null && tls.engine().getSession().getPeerCertificates().length > 0;
            } catch (SSLPeerUnverifiedException none) {
                hasCertificate = false;
            }
        }
        return hasCertificate;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        cameInCrowd = limits.add(this) > FEW_FROM_ONE_ADDRESS;
        updateHeldBytes();
    }

    /** Netty removes this handler last, so by now the others have given their memory back. */
    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        removed = true;
        limits.remove(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        readBytes += ((ByteBuf) bytes).readableBytes();
        largestInputBytes = Math.max(largestInputBytes, readBytes - readBytesAtReply);
        hasNewInput = true;
        context.fireChannelRead(bytes);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (hasNewInput) { // Not after a read that was put off.
            hasNewInput = false;
            context.fireChannelReadComplete();
            updateHeldBytes();
        }
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        context.flush();
        updateHeldBytes();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && isShakingHands()) {
            closeAtOnce(); // No signature is worth making for a caller that has left.
        } else {
            context.fireUserEventTriggered(event);
        }
    }

    long heldBytes() {
        return heldBytes;
    }

    long repliedNanos() {
        return repliedNanos;
    }

    /** Whether it is one of many from its address, and has had no reply yet. A probe never is, and a flood mostly. */
    boolean isStranger() {
        return cameInCrowd && repliedNanos == openedNanos;
    }

    /** How little the connection deserves its memory: bytes, times the wait since a reply, and more for a stranger. */
    long evictionScore(long nowNanos) {
        long waitedNanos = Math.max(nowNanos - repliedNanos, MILLISECONDS.toNanos(20));
        return heldBytes * Math.min(NANOSECONDS.toMillis(waitedNanos), 1000) * (isStranger() ? STRANGER_WEIGHT : 1);
    }

    boolean hasUnreadReplies() {
        return !channel.isWritable();
    }

    void evict() {
        protocol.onEviction();
        closeAtOnce();
    }

    /** Goes past TLS and gRPC, which would each wait for the caller. */
    private void closeAtOnce() {
        ChannelHandlerContext own = channel.pipeline().context(this);
        if (own != null) {
            var unused = own.close();
        }
    }

    private boolean isShakingHands() {
        return tls != null && !tls.handshakeFuture().isDone();
    }

    private void updateHeldBytes() {
        if (removed || !channel.isOpen()) {
            return;
        }
        long bufferedBytes = Math.min(largestInputBytes, MAX_BUFFERED_INPUT_BYTES) - ORDINARY_INPUT_BYTES;
        long unreadBytes = channel.isWritable()
                ? channel.config().getWriteBufferHighWaterMark() - channel.bytesBeforeUnwritable() + 1
                : channel.config().getWriteBufferLowWaterMark() + channel.bytesBeforeWritable();
        long bytes = SOCKET_BYTES
                + (tls == null ? 0 : TLS_BYTES)
                + (readBytes > 0 && isShakingHands() ? HANDSHAKE_BYTES : 0)
                + BUFFER_GROWTH * Math.max(0, bufferedBytes)
                + 2 * unreadBytes // A buffer may be half empty.
                + protocol.heldBytes();
        long change = bytes - heldBytes;
        if (change != 0) {
            heldBytes = bytes;
            limits.onMemoryChange(change);
        }
    }
}
