package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections;
import io.mintmark.server.service.Rejections.Cause;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** Stands before a connection's codec and holds it to the limits of size and time, without reading a clock. */
final class Guard extends ChannelInboundHandlerAdapter {
    static final WriteBufferWaterMark WATER_MARKS = new WriteBufferWaterMark(8192, 16_384);

    private static final int CHECK_EVERY_SECONDS = 5;

    private final Channel channel;
    private final Conversation conversation;
    private final Rejections rejections;
    private final AtomicLong allUnreadBytes;
    private long unreadBytes;
    private long arrivedBytes;
    private int arrivingSeconds;
    private int quietSeconds;

    Guard(Channel channel, Conversation conversation, Rejections rejections, AtomicLong allUnreadBytes) {
        this.channel = channel;
        this.conversation = conversation;
        this.rejections = rejections;
        this.allUnreadBytes = allUnreadBytes;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Future<?> checks =
                context.executor().scheduleAtFixedRate(this::check, CHECK_EVERY_SECONDS, CHECK_EVERY_SECONDS, SECONDS);
        var unused = channel.closeFuture().addListener(closed -> {
            checks.cancel(false);
            setUnread(0);
        });
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        arrivedBytes += ((ByteBuf) bytes).readableBytes();
        context.fireChannelRead(bytes);
        if (arrivedBytes > Limits.REQUEST_BYTES) {
            conversation.reject(Cause.TOO_LARGE, "the request is longer than " + Limits.REQUEST_BYTES + " bytes");
        }
    }

    boolean isRequestArriving() {
        return arrivedBytes > 0;
    }

    void requestArrived() {
        arrivedBytes = 0;
        arrivingSeconds = 0;
    }

    void replied() {
        quietSeconds = 0;
    }

    void count(Cause cause) {
        rejections.count(cause);
    }

    /** Called after a flush. Once the box holds too much for callers that do not read, it drops the next such caller. */
    void flushed() {
        long bytes = channel.isWritable()
                ? WATER_MARKS.high() - channel.bytesBeforeUnwritable() + 1
                : WATER_MARKS.low() + channel.bytesBeforeWritable();
        if (channel.isActive() && bytes != unreadBytes && setUnread(bytes) > Limits.UNREAD_BYTES && bytes > 0) {
            count(Cause.REPLIES_UNREAD);
            var unused = channel.close();
        }
    }

    private long setUnread(long bytes) {
        long all = allUnreadBytes.addAndGet(bytes - unreadBytes);
        unreadBytes = bytes;
        return all;
    }

    private void check() {
        quietSeconds += CHECK_EVERY_SECONDS;
        // Time in which the box was not reading is not the caller's fault.
        arrivingSeconds =
                isRequestArriving() && channel.config().isAutoRead() ? arrivingSeconds + CHECK_EVERY_SECONDS : 0;
        if (quietSeconds > Limits.IDLE_SECONDS) {
            var unused = channel.close();
        } else if (arrivingSeconds > Limits.ARRIVAL_SECONDS) {
            conversation.reject(Cause.TOO_SLOW, "the request did not arrive within " + Limits.ARRIVAL_SECONDS + "s");
        }
    }
}
