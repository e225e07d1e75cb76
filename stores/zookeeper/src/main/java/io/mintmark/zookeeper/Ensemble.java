package io.mintmark.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.internal.net.IdleTimer;
import io.mintmark.store.ClusterUrl;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/** The session with ZooKeeper, which begins at the first call. Curator finds a live server and renews the session. */
final class Ensemble {
    private static final Duration DEADLINE = Duration.ofSeconds(6);
    private static final int CONNECT_MILLIS = 4000;
    // The session holds nothing. Its length only says how soon a silent server is left: after two thirds of it.
    private static final int SESSION_MILLIS = 6000;

    /** Requests that belong to one call. Curator declares that each may throw anything. */
    interface Work<T> {
        T run(CuratorFramework client) throws Exception;
    }

    private final ClusterUrl url;
    private final IdleTimer idle = new IdleTimer();
    private @Nullable CuratorFramework client;
    // The session keeps its password until it is refused, so a file that is changed early or by halves does no harm.
    private @Nullable String password;
    private boolean closed;

    Ensemble(ClusterUrl url) {
        this.url = url;
    }

    <T> T call(Work<T> work) throws StoreException {
        return Deadline.within(DEADLINE, () -> {
            try {
                return runLoggedIn(work);
            } catch (StoreException | InterruptedException e) {
                throw e;
            } catch (KeeperException.NoAuthException | KeeperException.AuthFailedException e) {
                throw StoreException.permanent(
                        e.getMessage()
                                + "; log in as the user who created the registry, who must be able to create its parents too",
                        e);
            } catch (Exception e) {
                throw StoreException.temporary(
                        e instanceof KeeperException.ConnectionLossException
                                ? "no connection to a ZooKeeper server that has a quorum"
                                : e.toString(),
                        e);
            }
        });
    }

    synchronized void close() {
        closed = true;
        if (client != null) {
            client.close();
        }
    }

    /** A call makes at most one change to a record, as its last step, so one that was refused can be made again. */
    private <T> T runLoggedIn(Work<T> work) throws Exception {
        try {
            return work.run(session());
        } catch (KeeperException.NoAuthException e) {
            if (!reloadPassword()) {
                throw e;
            }
            return work.run(session());
        }
    }

    /** Returns whether it has changed. */
    private synchronized boolean reloadPassword() throws StoreException {
        ClusterUrl.Login login = url.login();
        String latest = login == null ? null : login.password();
        if (Objects.equals(latest, password)) {
            return false;
        }
        password = latest;
        dropSession();
        return true;
    }

    private synchronized CuratorFramework session() throws StoreException {
        if (closed) {
            throw StoreException.permanent("the store is closed");
        }
        if (password == null) {
            reloadPassword();
        }
        if (idle.useAfterLongIdle()) {
            dropSession();
        }
        if (client == null) {
            client = newClient();
            client.start();
        }
        return client;
    }

    private void dropSession() {
        if (client != null) {
            Deadline.threads().execute(client::close); // That waits for the server, which may be silent.
            client = null;
        }
    }

    private CuratorFramework newClient() {
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(String.join(",", url.members()))
                .ensembleTracker(false)
                .connectionTimeoutMs(CONNECT_MILLIS)
                .sessionTimeoutMs(SESSION_MILLIS)
                .dontUseContainerParents()
                .defaultData(new byte[0])
                // A write that was sent again after a lost reply would fail its comparison, although it had landed.
                .retryPolicy(new RetryNTimes(0, 0));
        ClusterUrl.Login login = url.login();
        if (login != null) {
            builder.authorization("digest", (login.user() + ":" + password).getBytes(UTF_8))
                    .aclProvider(new PrivateBelow(url.prefix()));
        }
        return builder.build();
    }

    /** Keeps the registry to its creator, and leaves its parents open, since others may share them. */
    private record PrivateBelow(String prefix) implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return path.startsWith(prefix) ? getDefaultAcl() : ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
    }
}
