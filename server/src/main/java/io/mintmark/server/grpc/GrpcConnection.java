package io.mintmark.server.grpc;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.mintmark.server.net.Connection;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Exception;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One gRPC connection: the memory that its calls hold, and the order of its batches. Only its event loop uses it. */
final class GrpcConnection implements Connection.Protocol {
    static final Context.Key<GrpcConnection> KEY = Context.key("connection");

    private static final int TRANSPORT_BYTES = 8192;
    private static final int CALL_BYTES = 4096;
    // A call has at most one batch unsent.
    private static final int UNSENT_REPLY_BYTES = 96 << 10;
    private static final int MEMORY_PER_INPUT_BYTE = 8;

    private final Connection connection;
    private final Set<Runnable> batches = new LinkedHashSet<>();
    private @Nullable Http2Connection http2;
    private long readBytesWhenComplete;
    private int unsentCalls;
    private boolean requestIsArriving;
    int watches;

    GrpcConnection(Connection connection) {
        this.connection = connection;
    }

    /** The connection of the call that is being handled. */
    static GrpcConnection current() {
        return requireNonNull(KEY.get());
    }

    EventLoop loop() {
        return connection.channel().eventLoop();
    }

    void replied() {
        connection.replied();
    }

    void fail(Throwable failure) {
        connection.fail(failure);
    }

    /** One batch at a time waits for the mint, so a connection with many calls gets no more than any other. */
    void awaitTurn(Runnable batch) {
        batches.add(batch);
        if (batches.size() == 1) {
            batch.run();
        }
    }

    /** Gives up a turn, or the wait for one. */
    void endTurn(Runnable batch) {
        boolean hadTurn = !batches.isEmpty() && batches.iterator().next().equals(batch);
        batches.remove(batch);
        if (hadTurn && !batches.isEmpty()) {
            loop().execute(batches.iterator().next());
        }
    }

    /** Sends GOAWAY. The calls under way go on. */
    void goAway() {
        var unused = connection.channel().close();
    }

    /** A caller that watches the health goes elsewhere by itself, and comes back sooner if it stays connected. */
    @Override
    public void shed() {
        if (watches == 0) {
            goAway();
        }
    }

    @Override
    public long heldBytes() {
        if (http2 == null) {
            Http2ConnectionHandler handler = connection.channel().pipeline().get(Http2ConnectionHandler.class);
            if (handler == null) {
                return TRANSPORT_BYTES;
            }
            http2 = handler.connection();
        }
        countCalls(http2);
        if (!requestIsArriving) {
            readBytesWhenComplete = connection.readBytes();
        }
        return TRANSPORT_BYTES
                + (long) CALL_BYTES * http2.numActiveStreams()
                + (long) UNSENT_REPLY_BYTES * unsentCalls
                + MEMORY_PER_INPUT_BYTE * (connection.readBytes() - readBytesWhenComplete);
    }

    private void countCalls(Http2Connection calls) {
        unsentCalls = 0;
        requestIsArriving = false;
        try {
            calls.forEachActiveStream(call -> {
                unsentCalls += calls.remote().flowController().hasFlowControlled(call) ? 1 : 0;
                requestIsArriving |= call.state().remoteSideOpen();
                return true;
            });
        } catch (Http2Exception e) {
            throw new IllegalStateException("counting throws nothing", e);
        }
    }
}
