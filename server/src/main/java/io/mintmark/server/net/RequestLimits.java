package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections.Cause;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.Future;

/** Stands before a connection's codec, and holds its requests to the limits of size and time. */
final class RequestLimits extends ChannelInboundHandlerAdapter {
    private static final int CHECK_EVERY_SECONDS = 5;
    // The worst case: a header of three bytes, or a command of two, becomes several objects.
    private static final int MEMORY_PER_INPUT_BYTE = 64;

    private final ConnectionHandler handler;
    // Of the request that is still arriving.
    private long arrivedBytes;
    private long parsedBytes;
    // Of whole requests, since the last time that all were answered.
    private long queuedBytes;
    private int arrivingSeconds;
    private int quietSeconds;

    RequestLimits(ConnectionHandler handler) {
        this.handler = handler;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Channel channel = context.channel();
        Future<?> checks = context.executor()
                .scheduleAtFixedRate(() -> check(channel), CHECK_EVERY_SECONDS, CHECK_EVERY_SECONDS, SECONDS);
        var unused = channel.closeFuture().addListener(closed -> checks.cancel(false));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        arrivedBytes += ((ByteBuf) bytes).readableBytes();
        context.fireChannelRead(bytes);
        if (arrivedBytes > Limits.REQUEST_BYTES) {
            handler.reject(Cause.TOO_LARGE, "the request is longer than " + Limits.REQUEST_BYTES + " bytes");
        }
    }

    boolean isRequestArriving() {
        return arrivedBytes > 0;
    }

    long heldBytes() {
        return MEMORY_PER_INPUT_BYTE * (arrivedBytes + queuedBytes);
    }

    void parsed(int bytes) {
        parsedBytes += bytes;
    }

    void requestArrived() {
        arrivedBytes -= parsedBytes;
        queuedBytes += parsedBytes;
        parsedBytes = 0;
        arrivingSeconds = 0;
    }

    void replied(boolean toAll) {
        quietSeconds = 0;
        queuedBytes = toAll ? 0 : queuedBytes;
    }

    private void check(Channel channel) {
        quietSeconds += CHECK_EVERY_SECONDS;
        // Time in which the box was not reading is not the caller's fault.
        arrivingSeconds =
                isRequestArriving() && channel.config().isAutoRead() ? arrivingSeconds + CHECK_EVERY_SECONDS : 0;
        if (quietSeconds > Limits.IDLE_SECONDS) {
            var unused = channel.close();
        } else if (arrivingSeconds > Limits.ARRIVAL_SECONDS) {
            handler.reject(Cause.TOO_SLOW, "the request did not arrive within " + Limits.ARRIVAL_SECONDS + "s");
        }
    }
}
