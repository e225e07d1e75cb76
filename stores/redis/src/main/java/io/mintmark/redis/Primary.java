package io.mintmark.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisMovedDataException;

/**
 * Finds the server that holds the registry's key, and sends commands there. Jedis's own Cluster client will not do: it
 * repeats a write whose reply was lost, and would then report that it was not made.
 */
final class Primary implements AutoCloseable {
    private static final long SEARCH_TIMEOUT_NANOS = SECONDS.toNanos(3);

    private final RedisUrl url;
    private final Link servers;
    private final Link sentinels;
    private int preferredHost;
    private @Nullable HostAndPort known;

    Primary(RedisUrl url) {
        this.url = url;
        servers = new Link(url.login(), url.tls(), this::setUpServer);
        sentinels = new Link(url.sentinelLogin(), url.tls(), session -> info(session, true));
    }

    Link.Reply call(Command command, String... arguments) throws StoreException {
        // A replaced primary takes writes until a Sentinel demotes it, so they are asked before each command.
        HostAndPort address = known == null || url.sentinelMaster() != null ? find() : known;
        known = null;
        Link.Reply reply = servers.call(address, command, arguments);
        known = address;
        return reply;
    }

    @Override
    public void close() {
        servers.close();
        sentinels.close();
    }

    private HostAndPort find() throws StoreException {
        long startNanos = System.nanoTime();
        String master = url.sentinelMaster();
        List<StoreException> failures = new ArrayList<>();
        do {
            HostAndPort host = url.hosts().get(preferredHost);
            try {
                return master == null ? askServer(host) : askSentinel(host, master);
            } catch (StoreException e) {
                failures.add(e);
                preferredHost = (preferredHost + 1) % url.hosts().size();
            }
        } while (failures.size() < url.hosts().size() && System.nanoTime() - startNanos < SEARCH_TIMEOUT_NANOS);
        throw Failures.ofAll(failures);
    }

    private HostAndPort askSentinel(HostAndPort sentinel, String master) throws StoreException {
        List<String> address = sentinels
                .call(sentinel, Command.SENTINEL, "get-master-addr-by-name", master)
                .texts();
        if (address.size() != 2) {
            throw Failures.at(sentinel, StoreException.permanent("this Sentinel knows no master named " + master));
        }
        return new HostAndPort(address.get(0), Integer.parseInt(address.get(1)));
    }

    private HostAndPort askServer(HostAndPort server) throws StoreException {
        try {
            servers.call(server, Command.HGET, url.key(), "header");
            return server;
        } catch (StoreException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof JedisMovedDataException moved) {
                    HostAndPort owner = moved.getTargetNode();
                    // A cluster behind one name gives only the port.
                    return owner.getHost().isEmpty() ? new HostAndPort(server.getHost(), owner.getPort()) : owner;
                }
            }
            throw e;
        }
    }

    private void setUpServer(Link.Session session) throws StoreException {
        boolean cluster = info(session, false).contains("cluster_enabled:1");
        if (url.hosts().size() > 1 && url.sentinelMaster() == null && !cluster) {
            throw StoreException.permanent("it is in no cluster, so each host of the URL could be a registry of its"
                    + " own; name one server, or the Sentinels with ?sentinel-master=NAME");
        }
        if (url.database() != 0) {
            session.send(Command.SELECT, Integer.toString(url.database()));
        }
    }

    /** Checks what kind of server this is, and returns the lines of its INFO. */
    private static List<String> info(Link.Session session, boolean expectSentinel) throws StoreException {
        List<String> info = session.send(Command.INFO).text().lines().toList();
        if (info.contains("server_name:mintmark")) {
            throw StoreException.permanent(Failures.MINTMARK_PORT);
        }
        if (Stream.of("redis_mode:sentinel", "server_mode:sentinel").anyMatch(info::contains) != expectSentinel) {
            throw StoreException.permanent(
                    expectSentinel
                            ? "it is no Sentinel; name the Sentinels, or leave out sentinel-master"
                            : "it is a Sentinel; add ?sentinel-master=NAME");
        }
        return info;
    }
}
