package io.mintmark.server.net;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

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
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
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
public abstract class Conversation extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = System.getLogger("io.mintmark");

    /** A request's turn: it does the work, and yields the message to write. */
    @FunctionalInterface
    protected interface Turn {
        CompletableFuture<?> take();
    }

    private final Queue<Turn> turns = new ArrayDeque<>();
    private @Nullable ChannelHandlerContext context;
    private @Nullable Guard guard;
    private boolean waiting;
    private boolean draining;
    private boolean ending;

    /** Adds the protocol's decoders and encoders. */
    protected abstract void addCodec(ChannelPipeline pipeline);

    /** The message that tells a caller why its connection is about to close. */
    protected abstract Object farewell(Rejections.Cause cause, String detail);

    /** Queues a whole request. */
    protected final void enqueue(Turn turn) {
        guard().requestArrived();
        enqueueInterim(turn);
    }

    /** Queues a last request: whatever follows it is dropped, and the connection closes after its reply. */
    protected final void enqueueLast(Turn turn) {
        enqueue(turn);
        ending = true;
    }

    /** Queues a reply to a request that is still arriving. */
    protected final void enqueueInterim(Turn turn) {
        if (!ending) {
            turns.add(turn);
            serve();
        }
    }

    /** Ends the conversation, after the replies that are already due. */
    protected final void reject(Rejections.Cause cause, String detail) {
        if (!ending) {
            guard().count(cause);
            enqueueLast(() -> completedFuture(farewell(cause, detail)));
            settle();
        }
    }

    /** Whether the connection will close once the present turn is answered. */
    protected final boolean isLastTurn() {
        return draining && turns.isEmpty() && !guard().isRequestArriving();
    }

    protected final EventLoop loop() {
        return context().channel().eventLoop();
    }

    final void install(ChannelPipeline pipeline, Guard own) {
        guard = own;
        pipeline.addLast(own);
        addCodec(pipeline);
        pipeline.addLast(this);
    }

    /** Closes the connection as soon as no request is under way. */
    final void drain() {
        draining = true;
        settle();
    }

    @Override
    public final void handlerAdded(ChannelHandlerContext added) {
        context = added;
    }

    @Override
    public final void channelReadComplete(ChannelHandlerContext unused) {
        settle();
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
            settle();
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext unused, Throwable cause) {
        // A decoder's message may quote what the caller sent, so it goes nowhere.
        if (cause instanceof CodecException && !(cause.getCause() instanceof SSLException)) {
            reject(Rejections.Cause.MALFORMED, "this is not a well-formed request");
            return;
        }
        if (!(cause instanceof IOException || cause instanceof CodecException)) {
            LOG.log(Level.ERROR, "closing a connection after an unexpected failure", cause);
        }
        var unusedFuture = context().close();
    }

    private void serve() {
        while (!waiting && !turns.isEmpty() && context().channel().isWritable()) {
            CompletableFuture<?> reply = turns.remove().take();
            if (reply.isDone()) {
                write(reply);
            } else {
                waiting = true;
                var unused = reply.whenCompleteAsync(
                        (message, failure) -> {
                            waiting = false;
                            write(reply);
                            resume();
                        },
                        loop());
            }
        }
        ChannelConfig config = context().channel().config();
        if (config.isAutoRead() != turns.isEmpty()) {
            config.setAutoRead(turns.isEmpty());
        }
    }

    private void write(CompletableFuture<?> reply) {
        try {
            guard().replied();
            var unused = context().write(reply.join(), context().voidPromise());
        } catch (CompletionException e) {
            exceptionCaught(context(), e);
        }
    }

    private void resume() {
        serve();
        settle();
    }

    private void settle() {
        if (!waiting && (isLastTurn() || (ending && turns.isEmpty()))) {
            var unused = context().writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            context().flush();
        }
        guard().flushed();
    }

    private Guard guard() {
        return requireNonNull(guard);
    }

    private ChannelHandlerContext context() {
        return requireNonNull(context);
    }
}
