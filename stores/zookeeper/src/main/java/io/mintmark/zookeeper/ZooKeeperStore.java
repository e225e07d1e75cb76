package io.mintmark.zookeeper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.api.transaction.TransactionOp;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * A persistent node for each key. Ephemeral nodes are no use here: they forget their last millisecond.
 *
 * <p>ZooKeeper compares versions, and those start again when a node is deleted and created, so a late write could
 * match a stranger's record. Instead each record has one child, its <i>seal</i>, named after the hash of its value. A
 * write deletes the expected value's seal in the same transaction, which makes it a comparison of values.
 */
final class ZooKeeperStore implements Store {
    // Keeps a reply well under ZooKeeper's limit of 1 MB.
    private static final int RECORDS_PER_READ = 512;
    // Marks records apart from the nodes of a registry with a longer prefix; no prefix has this character.
    private static final String MARK = "@";

    private final Ensemble ensemble;
    private final String prefix;

    ZooKeeperStore(Ensemble ensemble, String prefix) {
        this.ensemble = ensemble;
        this.prefix = prefix;
    }

    @Override
    public @Nullable String read(String key) throws StoreException {
        return ensemble.call(client -> current(client, key)).get(key);
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, String value) throws StoreException {
        return ensemble.call(
                client -> expected == null ? create(client, key, value) : replace(client, key, expected, value));
    }

    @Override
    public Map<String, String> list() throws StoreException {
        return ensemble.call(client -> {
            touch(client);
            List<String> keys = client.getChildren().forPath(prefix).stream()
                    .filter(name -> name.startsWith(MARK))
                    .map(name -> name.substring(MARK.length()))
                    .toList();
            Map<String, String> entries = new HashMap<>();
            for (int from = 0; from < keys.size(); from += RECORDS_PER_READ) {
                entries.putAll(values(client, keys.subList(from, Math.min(keys.size(), from + RECORDS_PER_READ))));
            }
            return entries;
        });
    }

    @Override
    public long clockMillis() throws StoreException {
        return ensemble.call(client -> touch(client).getMtime());
    }

    /**
     * The transaction that created the registry's node, and the leader's epoch, which rises at each election. A lone
     * server has no epoch, but numbers its sessions from the time of its start.
     */
    @Override
    public String era(String last) throws StoreException {
        return ensemble.call(client -> {
            Stat stat = touch(client);
            long epoch = stat.getMzxid() >>> Integer.SIZE;
            long start = client.getZookeeperClient().getZooKeeper().getSessionId() >>> Short.SIZE;
            return stat.getCzxid() + "/" + (epoch > 0 ? epoch : start);
        });
    }

    @Override
    public void close() {
        ensemble.close();
    }

    /**
     * Writes the registry's own node. The leader dates the write, which is its clock. And only a write makes the reads
     * after it current: a server answers reads alone, and even {@code sync} asks no quorum.
     */
    private Stat touch(CuratorFramework client) throws Exception {
        try {
            return client.setData().forPath(prefix);
        } catch (KeeperException.NoNodeException e) {
            client.create().orSetData().creatingParentsIfNeeded().forPath(prefix);
            return client.setData().forPath(prefix);
        }
    }

    private Map<String, String> current(CuratorFramework client, String key) throws Exception {
        touch(client);
        return values(client, List.of(key));
    }

    private Map<String, String> values(CuratorFramework client, List<String> keys) throws Exception {
        List<OpResult> results = client.getZookeeperClient()
                .getZooKeeper()
                .multi(keys.stream().map(key -> Op.getData(path(key))).toList());
        Map<String, String> entries = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            if (results.get(i) instanceof OpResult.GetDataResult found) {
                entries.put(keys.get(i), text(found.getData()));
            } else if (results.get(i) instanceof OpResult.ErrorResult error
                    && error.getErr() != KeeperException.Code.NONODE.intValue()) {
                throw KeeperException.create(KeeperException.Code.get(error.getErr()), path(keys.get(i)));
            }
        }
        return entries;
    }

    private boolean create(CuratorFramework client, String key, String value) throws Exception {
        TransactionOp op = client.transactionOp();
        List<CuratorOp> creation = List.of(
                op.create().forPath(path(key), value.getBytes(ISO_8859_1)),
                op.create().forPath(seal(key, value)));
        try {
            client.transaction().forOperations(creation);
            return true;
        } catch (KeeperException.NodeExistsException e) {
            return false;
        } catch (KeeperException.NoNodeException noRegistry) {
            touch(client);
            return create(client, key, value);
        }
    }

    private boolean replace(CuratorFramework client, String key, String expected, String value) throws Exception {
        TransactionOp op = client.transactionOp();
        try {
            client.transaction()
                    .forOperations(
                            op.delete().forPath(seal(key, expected)),
                            op.create().forPath(seal(key, value)),
                            op.setData().forPath(path(key), value.getBytes(ISO_8859_1)));
            return true;
        } catch (KeeperException.NoNodeException e) {
            return expected.equals(current(client, key).get(key)) && replaceEdited(client, key, expected, value);
        }
    }

    /** A record that somebody edited has another value's seal, or none. Without this it could never be repaired. */
    private boolean replaceEdited(CuratorFramework client, String key, String expected, String value) throws Exception {
        Stat stat = new Stat();
        if (!expected.equals(text(client.getData().storingStatIn(stat).forPath(path(key))))) {
            return false;
        }
        TransactionOp op = client.transactionOp();
        List<CuratorOp> steps = new ArrayList<>();
        for (String seal : client.getChildren().forPath(path(key))) {
            steps.add(op.delete().forPath(path(key) + "/" + seal));
        }
        steps.add(op.create().forPath(seal(key, value)));
        steps.add(op.setData().withVersion(stat.getVersion()).forPath(path(key), value.getBytes(ISO_8859_1)));
        client.transaction().forOperations(steps);
        return true;
    }

    private static String text(byte @Nullable [] data) {
        return new String(requireNonNullElse(data, new byte[0]), ISO_8859_1);
    }

    private String path(String key) {
        return prefix + "/" + MARK + key;
    }

    private String seal(String key, String value) throws GeneralSecurityException {
        return path(key) + "/"
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(value.getBytes(ISO_8859_1)));
    }
}
