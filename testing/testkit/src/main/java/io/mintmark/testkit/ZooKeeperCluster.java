package io.mintmark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingCluster;
import org.jspecify.annotations.Nullable;

/** Real ZooKeeper servers in this JVM. A module that uses it adds curator-test itself. */
public final class ZooKeeperCluster implements RegistryServer {
    private final TestingCluster cluster;
    private @Nullable InstanceSpec killed;

    public ZooKeeperCluster(Path folder) throws Exception {
        this(folder, 3);
    }

    public ZooKeeperCluster(Path folder, int size) throws Exception {
        System.setProperty("zookeeper.admin.enableServer", "false");
        cluster = new TestingCluster(IntStream.rangeClosed(1, size)
                .mapToObj(id -> member(folder, id))
                .toList());
        cluster.start();
        leader();
    }

    /** Copies each server's folder. The result stops all servers, puts the copies back, and starts them again. */
    public Runnable copyFolders() {
        List<Path> folders = cluster.getInstances().stream()
                .map(server -> server.getDataDirectory().toPath())
                .toList();
        folders.forEach(data -> Child.copy(data, Path.of(data + "-backup")));
        return () -> {
            cluster.getInstances().forEach(server -> must(() -> cluster.killServer(server)));
            folders.forEach(data -> Child.copy(Path.of(data + "-backup"), data));
            cluster.getInstances().forEach(server -> must(() -> cluster.restartServer(server)));
            leader();
        };
    }

    @Override
    public int port() {
        return cluster.getServers().get(0).getInstanceSpec().getPort();
    }

    @Override
    public String url(int port, String name) {
        return "zookeeper://127.0.0.1:" + port + "/" + name;
    }

    @Override
    public String url(String name) {
        return "zookeeper://" + cluster.getConnectString() + "/" + name;
    }

    @Override
    public void kill() {
        InstanceSpec leader = leader();
        killed = leader;
        must(() -> cluster.killServer(leader));
    }

    @Override
    public void restart() {
        must(() -> cluster.restartServer(killed));
        leader();
    }

    @Override
    public void close() {
        must(() -> {
            cluster.close();
            return true;
        });
    }

    private InstanceSpec leader() {
        Await.until(
                "every server serves",
                () -> cluster.getInstances().stream()
                        .allMatch(server -> summary(server).contains("Mode: ")));
        return cluster.getInstances().stream()
                .filter(server -> !summary(server).contains("Mode: follower"))
                .findFirst()
                .orElseThrow();
    }

    private static String summary(InstanceSpec server) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.getPort())) {
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException notYet) {
            return "";
        }
    }

    private static InstanceSpec member(Path folder, int id) {
        File data = folder.resolve("zookeeper-" + id).toFile();
        must(data::mkdirs);
        return new InstanceSpec(
                data,
                Ports.free(),
                Ports.free(),
                Ports.free(),
                false,
                id,
                1000,
                0,
                Map.of("clientPortAddress", "127.0.0.1"),
                "127.0.0.1");
    }

    private static void must(Callable<Boolean> step) {
        try {
            if (!step.call()) {
                throw new AssertionError("the test cluster did not do as told");
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
