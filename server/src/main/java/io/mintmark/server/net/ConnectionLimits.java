package io.mintmark.server.net;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.sun.management.UnixOperatingSystemMXBean;
import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections;
import io.mintmark.server.service.Rejections.Cause;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the number of connections, and the memory that they hold together. Past either limit it evicts those that hold
 * the most for the longest with no reply, so a crowd never locks out a probe or a caller that behaves. Until the evicted
 * have given their memory back, {@link ReadPolicy} holds back new input.
 */
final class ConnectionLimits {
    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final long LOG_EVERY_NANOS = SECONDS.toNanos(10);
    private static final long ADMISSION_TIMEOUT_NANOS = SECONDS.toNanos(5);
    // So few always fit, and a box that has no more need not spend time on asking the system.
    private static final int FEW_CONNECTIONS = 50;
    private static final int MAX_CONNECTIONS_BEING_EVICTED = 64;
    // For the store, and for files that are read again.
    private static final int SPARE_DESCRIPTORS = 64;

    private record Candidate(Connection connection, long score, long waitedNanos) {}

    private final long maxBytes = Runtime.getRuntime().maxMemory() / Limits.HEAP_SHARES;
    private final AtomicLong heldBytes = new AtomicLong();
    private final Rejections rejections;
    private final Set<Connection> connections = new HashSet<>();
    private final Set<Connection> evicted = new HashSet<>();
    private final Multiset<InetAddress> callers = HashMultiset.create();
    private int sockets;
    private int maxConnections;
    private long loggedNanos = System.nanoTime() - LOG_EVERY_NANOS;

    ConnectionLimits(Rejections rejections) {
        this.rejections = rejections;
    }

    /** Counts a socket that was just accepted. If evictions have fallen behind, it waits a while for them. */
    synchronized boolean admitSocket() throws InterruptedException {
        long deadlineNanos = System.nanoTime() + ADMISSION_TIMEOUT_NANOS;
        while (hasTooMany(sockets - MAX_CONNECTIONS_BEING_EVICTED)) {
            long leftNanos = deadlineNanos - System.nanoTime();
            if (leftNanos <= 0) {
                rejections.count(Cause.TOO_MANY_CONNECTIONS);
                return false;
            }
            NANOSECONDS.timedWait(this, leftNanos);
        }
        sockets++;
        return true;
    }

    /** Returns how many connections the caller's address now has. */
    synchronized int add(Connection connection) {
        connections.add(connection);
        evictIfNeeded();
        return callers.add(connection.caller, 1) + 1;
    }

    synchronized void remove(Connection connection) {
        sockets--;
        notifyAll();
        connections.remove(connection);
        callers.remove(connection.caller);
        evicted.remove(connection);
        heldBytes.addAndGet(-connection.heldBytes());
        evictIfNeeded();
    }

    void onMemoryChange(long bytes) {
        if (heldBytes.addAndGet(bytes) > maxBytes) {
            evictIfNeeded();
        }
    }

    synchronized List<Connection> all() {
        return List.copyOf(connections);
    }

    synchronized int count() {
        return connections.size();
    }

    long heldBytes() {
        return heldBytes.get();
    }

    /** Whether evictions are under way to free memory. */
    boolean isFull() {
        return heldBytes.get() > maxBytes;
    }

    /** Whether the memory is so far past its limit that nobody may be read until the evictions are done. */
    boolean isOverfull() {
        return heldBytes.get() > maxBytes + maxBytes / 20;
    }

    /** Makes some more room than is needed, so that the sorting is rare. */
    private synchronized void evictIfNeeded() {
        boolean tooMany = hasTooMany(connections.size());
        boolean tooLarge = isFull();
        if (!evicted.isEmpty() || !(tooMany || tooLarge)) {
            return;
        }
        long excessBytes = tooLarge ? heldBytes.get() - maxBytes + maxBytes / 20 : 0;
        int excessCount = tooMany ? connections.size() - maxConnections + maxConnections / 100 : 0;
        for (Connection connection : worstFirst()) {
            if (excessBytes <= 0 && evicted.size() >= excessCount) {
                break;
            }
            excessBytes -= connection.heldBytes();
            evicted.add(connection);
            rejections.count(
                    tooMany
                            ? Cause.TOO_MANY_CONNECTIONS
                            : connection.hasUnreadReplies() ? Cause.REPLIES_UNREAD : Cause.TOO_MUCH_MEMORY);
            connection.channel().eventLoop().execute(connection::evict);
            log(connection, tooMany);
        }
    }

    private List<Connection> worstFirst() {
        long nowNanos = System.nanoTime();
        return connections.stream()
                .map(it -> new Candidate(it, it.evictionScore(nowNanos), nowNanos - it.repliedNanos()))
                .sorted(comparingLong(Candidate::score)
                        .thenComparingLong(Candidate::waitedNanos)
                        .reversed())
                .map(Candidate::connection)
                .toList();
    }

    private boolean hasTooMany(int count) {
        if (count > FEW_CONNECTIONS && maxConnections == 0) {
            long free = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                    ? system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() + sockets
                    : Long.MAX_VALUE;
            long fitting = free - MAX_CONNECTIONS_BEING_EVICTED - SPARE_DESCRIPTORS;
            maxConnections = (int) Math.max(FEW_CONNECTIONS, Math.min(Limits.CONNECTIONS, fitting));
        }
        return count > FEW_CONNECTIONS && count > maxConnections;
    }

    private void log(Connection connection, boolean tooMany) {
        if (System.nanoTime() - loggedNanos >= LOG_EVERY_NANOS) {
            loggedNanos = System.nanoTime();
            LOG.log(
                    Level.WARNING,
                    (tooMany
                                    ? "there are more than " + maxConnections + " connections"
                                    : "connections hold more than " + (maxBytes >> 20) + " MB")
                            + "; closing those that hold the most and do the least, such as "
                            + connection.channel().remoteAddress() + " with " + (connection.heldBytes() >> 10) + " KB");
        }
    }
}
