package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;
import org.jspecify.annotations.Nullable;

/**
 * Decides how much of a connection to read now. An empty buffer puts the read off until the event loop's next round.
 *
 * <p>A connection is <i>busy</i> if its last read filled the buffer. Busy ones share a few milliseconds of each round.
 * When memory is short, they and strangers wait first. So a probe, or a single request, never queues behind a flood.
 */
@SuppressWarnings("deprecation") // Netty's own method returns a deprecated type.
final class ReadPolicy extends AdaptiveRecvByteBufAllocator {
    // More than an ordinary request, or the first message of a TLS handshake.
    private static final int MIN_READ_BYTES = 2048;
    private static final int MAX_READ_BYTES = 8192;
    private static final long BUSY_NANOS_PER_ROUND = MILLISECONDS.toNanos(2);
    // When this round's first busy connection was read.
    private static final FastThreadLocal<@Nullable Long> BUSY_SINCE_NANOS = new FastThreadLocal<>();

    private final Connection connection;
    private final ConnectionLimits limits;

    ReadPolicy(Connection connection, ConnectionLimits limits) {
        super(MIN_READ_BYTES, MIN_READ_BYTES, MAX_READ_BYTES);
        this.connection = connection;
        this.limits = limits;
    }

    @Override
    public Handle newHandle() {
        return new DelegatingHandle(super.newHandle()) {
            private boolean busy;

            @Override
            public ByteBuf allocate(ByteBufAllocator allocator) {
                boolean hasRoom = (busy || connection.isStranger()) ? !limits.isFull() : !limits.isOverfull();
                boolean mayRead = hasRoom && (!busy || hasTimeLeft());
                return mayRead ? super.allocate(allocator) : allocator.ioBuffer(0, 0);
            }

            @Override
            public void lastBytesRead(int bytes) {
                busy = attemptedBytesRead() == 0 ? busy : bytes == attemptedBytesRead();
                super.lastBytesRead(bytes);
            }
        };
    }

    private boolean hasTimeLeft() {
        Long sinceNanos = BUSY_SINCE_NANOS.get();
        if (sinceNanos == null) {
            BUSY_SINCE_NANOS.set(System.nanoTime());
            connection
                    .channel()
                    .eventLoop()
                    .execute(BUSY_SINCE_NANOS::remove); // Tasks run when the round's reads are done.
            return true;
        }
        return System.nanoTime() - sinceNanos < BUSY_NANOS_PER_ROUND;
    }
}
