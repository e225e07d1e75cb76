package io.mintmark.server.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Runs the costly steps of TLS handshakes off the event loops: a signature takes as long as hundreds of requests. The
 * callers' addresses take turns, so a flood from some machines does not keep a probe from another waiting.
 */
final class HandshakeQueue implements AutoCloseable {
    private final Map<InetAddress, Set<Runnable>> waiting = new LinkedHashMap<>();
    private final ExecutorService threads;

    HandshakeQueue(int threadCount) {
        // A task runs steps until none is left, so a few waiting tasks are enough.
        threads = new ThreadPoolExecutor(
                threadCount,
                threadCount,
                0,
                SECONDS,
                new ArrayBlockingQueue<>(threadCount),
                new DefaultThreadFactory("mintmark-tls", true),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    /** Takes the steps of one connection, and drops them if it closes. */
    Executor executorFor(Channel channel) {
        InetAddress caller = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        return step -> {
            add(caller, step);
            var unused = channel.closeFuture().addListener(closed -> remove(caller, step));
            threads.execute(this::runAll);
        };
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void runAll() {
        for (Runnable step = takeNext(); step != null; step = takeNext()) {
            step.run();
        }
    }

    private synchronized void add(InetAddress caller, Runnable step) {
        waiting.computeIfAbsent(caller, first -> new LinkedHashSet<>()).add(step);
    }

    /** The caller's other steps go to the back of the queue. */
    private synchronized void remove(InetAddress caller, Runnable step) {
        Set<Runnable> steps = waiting.get(caller);
        if (steps != null && steps.remove(step)) {
            waiting.remove(caller);
            if (!steps.isEmpty()) {
                waiting.put(caller, steps);
            }
        }
    }

    private synchronized @Nullable Runnable takeNext() {
        if (waiting.isEmpty()) {
            return null;
        }
        Map.Entry<InetAddress, Set<Runnable>> first =
                waiting.entrySet().iterator().next();
        Runnable step = first.getValue().iterator().next();
        remove(first.getKey(), step);
        return step;
    }
}
