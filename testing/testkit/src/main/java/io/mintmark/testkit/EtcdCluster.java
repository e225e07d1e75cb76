package io.mintmark.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A real etcd on loopback. */
public final class EtcdCluster implements RegistryServer {
    private final String program = Programs.find("etcd", "apt-get install etcd-server");
    private final Path folder;
    private final List<String> flags;
    private final List<Integer> clientPorts;
    private final List<Integer> peerPorts;
    private final Child[] members;
    private int killed;

    /** Starts the members, and waits for a leader. Clients need TLS if the flags name a {@code --cert-file}. */
    public EtcdCluster(Path folder, int size, String... flags) {
        this.folder = folder;
        this.flags = List.of(flags);
        this.clientPorts = Stream.generate(Ports::free).limit(size).toList();
        this.peerPorts = Stream.generate(Ports::free).limit(size).toList();
        this.members = IntStream.range(0, size).mapToObj(this::launch).toArray(Child[]::new);
        members().forEach(member -> member.awaitOutput("serving "));
    }

    public List<Integer> ports() {
        return clientPorts;
    }

    @Override
    public int port() {
        return clientPorts.get(0);
    }

    @Override
    public String url(int port, String prefix) {
        return url(List.of(port), prefix);
    }

    @Override
    public String url(String prefix) {
        return url(clientPorts, prefix);
    }

    public static String url(List<Integer> ports, String prefix) {
        return ports.stream()
                .map(port -> "127.0.0.1:" + port)
                .collect(Collectors.joining(",", "etcd://", "/" + prefix));
    }

    public List<Child> members() {
        return List.of(members);
    }

    /** The index of the member that leads. */
    public int leader() {
        int[] found = {-1};
        Await.until("etcd has a leader", () -> {
            found[0] = IntStream.range(0, members.length)
                    .filter(this::leads)
                    .findFirst()
                    .orElse(-1);
            return found[0] >= 0;
        });
        return found[0];
    }

    @Override
    public void kill() {
        killed = leader();
        members[killed].close();
    }

    @Override
    public void restart() {
        restart(killed);
        members[killed].awaitOutput("serving ");
    }

    /** Starts a killed member again, with its data. */
    public void restart(int member) {
        members[member] = launch(member);
    }

    /** Saves a snapshot. The result kills all members, restores each from the snapshot, and starts them again. */
    public Runnable snapshot(String... etcdctlOptions) {
        String file = "snapshot-" + port();
        etcdctl(Stream.concat(
                Stream.of("--endpoints=127.0.0.1:" + port(), "snapshot", "save", file), Stream.of(etcdctlOptions)));
        return () -> {
            close();
            for (int member = 0; member < members.length; member++) {
                Child.run(folder, "rm", "-rf", data(member).toString());
                etcdctl(Stream.concat(Stream.of("snapshot", "restore", file), identity(member).stream()));
            }
            restartAll();
        };
    }

    /** Copies each member's folder. The result kills all members, puts the copies back, and starts them again. */
    public Runnable copyFolders() {
        List<Runnable> copies = IntStream.range(0, members.length)
                .mapToObj(member -> members[member].snapshot(data(member)))
                .toList();
        return () -> {
            close();
            copies.forEach(Runnable::run);
            restartAll();
        };
    }

    /** Deletes every key under a registry's prefix. */
    public void wipe(String prefix) {
        post(
                "/v3/kv/deleterange",
                "{\"key\":\"" + base64("/" + prefix + "/") + "\",\"range_end\":\"" + base64("/" + prefix + "0")
                        + "\"}");
    }

    /** Calls the JSON API of the first member. */
    public JsonObject post(String path, String json) {
        Http answer = Http.send("POST", "http://127.0.0.1:" + clientPorts.get(0) + path, json);
        if (answer.status() != 200) {
            throw new AssertionError(path + " failed: " + answer);
        }
        return answer.json();
    }

    public static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    @Override
    public void close() {
        members().forEach(Child::close);
    }

    private boolean leads(int member) {
        Http answer = Http.send("POST", "http://127.0.0.1:" + clientPorts.get(member) + "/v3/maintenance/status", "{}");
        return answer.status() == 200
                && answer.json()
                        .getAsJsonObject("header")
                        .get("member_id")
                        .equals(answer.json().get("leader"));
    }

    private Child launch(int member) {
        String client = (flags.contains("--cert-file") ? "https" : "http") + "://127.0.0.1:" + clientPorts.get(member);
        List<String> command = new ArrayList<>(List.of(
                program,
                "--listen-client-urls=" + client,
                "--advertise-client-urls=" + client,
                "--listen-peer-urls=" + peerUrl(member),
                "--auto-compaction-retention=1h"));
        command.addAll(identity(member));
        command.addAll(flags);
        return Child.start(folder, command, Map.of());
    }

    private List<String> identity(int member) {
        String all = IntStream.range(0, peerPorts.size())
                .mapToObj(i -> "m" + i + "=" + peerUrl(i))
                .collect(Collectors.joining(","));
        return List.of(
                "--name=m" + member,
                "--data-dir=" + data(member),
                "--initial-advertise-peer-urls=" + peerUrl(member),
                "--initial-cluster=" + all);
    }

    private Path data(int member) {
        return folder.resolve("etcd-" + clientPorts.get(member));
    }

    private void restartAll() {
        IntStream.range(0, members.length).forEach(this::restart);
        members().forEach(member -> member.awaitOutput("serving "));
    }

    private void etcdctl(Stream<String> arguments) {
        String etcdctl = Programs.find("etcdctl", "apt-get install etcd-client");
        Child.run(folder, Stream.concat(Stream.of(etcdctl), arguments).toArray(String[]::new));
    }

    private String peerUrl(int member) {
        return "http://127.0.0.1:" + peerPorts.get(member);
    }
}
