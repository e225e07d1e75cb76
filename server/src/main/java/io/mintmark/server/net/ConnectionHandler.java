package io.mintmark.server.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Throwables;
import io.mintmark.server.service.Rejections;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.CodecException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One connection's requests, answered one at a time and in order. While one has to wait, or the caller is not reading
 * its replies, nothing more is read, so a connection never holds more than one read's worth of requests.
 */
public abstract class ConnectionHandler extends ChannelInboundHandlerAdapter implements Connection.Protocol {
    private static final long MIN_LIFE_NANOS = MILLISECONDS.toNanos(25);

    /** A request that waits to be answered. Running it does the work, and yields the message to write, on the event loop. */
    @FunctionalInterface
    protected interface PendingRequest {
        CompletableFuture<?> run();
    }

    private final Queue<PendingRequest> requests = new ArrayDeque<>();
    private @Nullable ChannelHandlerContext context;
    private final RequestLimits requestLimits = new RequestLimits(this);
    private @Nullable Connection connection;
    private @Nullable Rejections rejections;
    private boolean waiting;
    private boolean draining;
    private boolean ending;

    /** Adds the protocol's decoders and encoders. */
    protected abstract void addCodec(ChannelPipeline pipeline);

    /** The message that tells a caller why its connection is about to close. */
    protected abstract Object closingReply(Rejections.Cause cause, String detail);

    /** The decoder calls this with the bytes that each of its steps has taken. */
    protected final void parsed(int bytes) {
        requestLimits.parsed(bytes);
    }

    /** Queues a whole request. */
    protected final void enqueue(PendingRequest request) {
        requestLimits.requestArrived();
        enqueueInterim(request);
    }

    /** Queues a last request: whatever follows it is dropped, and the connection closes after its reply. */
    protected final void enqueueLast(PendingRequest request) {
        enqueue(request);
        ending = true;
    }

    /** Queues a reply to a request that is still arriving. */
    protected final void enqueueInterim(PendingRequest request) {
        if (!ending) {
            requests.add(request);
            serve();
        }
    }

    /** Closes the connection, after the replies that are already due. */
    protected final void reject(Rejections.Cause cause, String detail) {
        if (!ending) {
            requireNonNull(rejections).count(cause);
            enqueueLast(() -> completedFuture(closingReply(cause, detail)));
            flushOrClose();
        }
    }

    /**
     * Closes the connection after this reply, so that the caller's next one may reach another box. A new connection
     * waits a little for the reply, so that a caller with no other box does not reconnect in a tight loop.
     */
    protected final <T> CompletableFuture<T> sendAway(T reply) {
        draining = true;
        long waitNanos = MIN_LIFE_NANOS - connection().ageNanos();
        if (waitNanos <= 0) {
            return completedFuture(reply);
        }
        CompletableFuture<T> later = new CompletableFuture<>();
        var unused = loop().schedule(() -> later.complete(reply), waitNanos, NANOSECONDS);
        return later;
    }

    /** Whether the connection will close once the present request is answered. */
    protected final boolean isLastRequest() {
        return draining && requests.isEmpty() && !requestLimits.isRequestArriving();
    }

    protected final EventLoop loop() {
        return context().channel().eventLoop();
    }

    protected final Connection connection() {
        return requireNonNull(connection);
    }

    final ConnectionHandler install(Connection own, Rejections counts) {
        connection = own;
        rejections = counts;
        ChannelPipeline pipeline = own.channel().pipeline();
        pipeline.addLast(requestLimits);
        addCodec(pipeline);
        pipeline.addLast(this);
        return this;
    }

    @Override
    public final long heldBytes() {
        return requestLimits.heldBytes();
    }

    /** Closes the connection as soon as no request is under way. */
    @Override
    public final void shed() {
        draining = true;
        flushOrClose();
    }

    @Override
    public final void onEviction() {
        if (requestLimits.isRequestArriving() && requests.isEmpty() && !waiting && !ending) {
            var unused = context()
                    .writeAndFlush(closingReply(
                            Rejections.Cause.TOO_MUCH_MEMORY,
                            "this box has too many connections, or too many unfinished requests"));
        }
        ending = true;
        requests.clear();
    }

    @Override
    public final void handlerAdded(ChannelHandlerContext added) {
        context = added;
    }

    @Override
    public final void channelReadComplete(ChannelHandlerContext unused) {
        flushOrClose();
    }

    @Override
    public final void channelWritabilityChanged(ChannelHandlerContext unused) {
        if (context().channel().isWritable()) {
            loop().execute(this::resume); // Not at once: this event comes from inside a flush.
        }
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext unused, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            ending = true;
            flushOrClose();
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext unused, Throwable cause) {
        boolean badInput = cause instanceof CodecException && !(Throwables.getRootCause(cause) instanceof Error);
        // A decoder's message may quote what the caller sent, so it goes nowhere.
        if (badInput && !(cause.getCause() instanceof SSLException)) {
            reject(Rejections.Cause.MALFORMED, "this is not a well-formed request");
        } else if (badInput || cause instanceof IOException) {
            var unusedFuture = context().close();
        } else {
            connection().fail(cause);
        }
    }

    private void serve() {
        while (!waiting && !requests.isEmpty() && context().channel().isWritable()) {
            CompletableFuture<?> reply = requests.remove().run();
            if (reply.isDone()) {
                write(reply);
            } else {
                waiting = true;
                var unused = reply.whenComplete((message, failure) -> {
                    waiting = false;
                    write(reply);
                    flushOrClose();
                    loop().execute(this::resume);
                });
            }
        }
        ChannelConfig config = context().channel().config();
        if (config.isAutoRead() != requests.isEmpty()) {
            config.setAutoRead(requests.isEmpty());
        }
    }

    private void write(CompletableFuture<?> reply) {
        try {
            requestLimits.replied(requests.isEmpty());
            connection().replied();
            var unused = context().write(reply.join(), context().voidPromise());
        } catch (CompletionException e) {
            exceptionCaught(context(), e);
        }
    }

    private void resume() {
        serve();
        flushOrClose();
    }

    private void flushOrClose() {
        if (!waiting && (isLastRequest() || (ending && requests.isEmpty()))) {
            var unused = context().writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            context().flush();
        }
    }

    private ChannelHandlerContext context() {
        return requireNonNull(context);
    }
}
