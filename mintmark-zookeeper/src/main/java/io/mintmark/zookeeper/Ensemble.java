package io.mintmark.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mintmark.store.ClusterUrl;
import io.mintmark.store.Deadline;
import io.mintmark.store.StoreException;
import java.time.Duration;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;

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

    private final CuratorFramework client;

    Ensemble(ClusterUrl url) {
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
            builder.authorization("digest", (login.user() + ":" + login.password()).getBytes(UTF_8))
                    .aclProvider(new PrivateBelow(url.prefix()));
        }
        client = builder.build();
    }

    <T> T call(Work<T> work) throws StoreException {
        return Deadline.within(DEADLINE, () -> {
            try {
                return work.run(started());
            } catch (StoreException | InterruptedException e) {
                throw e;
            } catch (KeeperException.NoAuthException | KeeperException.AuthFailedException e) {
                throw StoreException.permanent(e.getMessage()
                        + "; log in as the user who created the registry, who must be able to create its parents too");
            } catch (Exception e) {
                throw StoreException.temporary(
                        e instanceof KeeperException.ConnectionLossException
                                ? "no connection to a ZooKeeper server that has a quorum"
                                : e.toString());
            }
        });
    }

    synchronized void close() {
        client.close();
    }

    private synchronized CuratorFramework started() {
        if (client.getState() == CuratorFrameworkState.LATENT) {
            client.start();
        }
        return client;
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
