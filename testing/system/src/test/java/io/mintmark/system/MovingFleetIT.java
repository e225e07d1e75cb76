package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.DecodedId;
import io.mintmark.IdUnavailableException;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.KubeApiServer;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.Spans;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two real boxes change store under a client's calls, by the manual's steps. */
class MovingFleetIT {
    @TempDir
    Path folder;

    private final List<BoxProcess> started = new ArrayList<>();
    private final Spans spans = new Spans();
    private int firstNodeId = -1;

    @AfterEach
    void killTheBoxes() {
        started.forEach(BoxProcess::close);
    }

    @Test
    void fromEtcdToPostgres() throws Exception {
        try (EtcdCluster etcd = new EtcdCluster(folder, 1);
                Postgres database = new Postgres(folder)) {
            move(etcd.url("ids"), database.jdbcUrl());
        }
    }

    @Test
    void fromOneNamespaceToAnother() throws Exception {
        Path role = Project.file("deploy/kubernetes/role.yaml");
        try (KubeApiServer cluster = new KubeApiServer(folder, role)) {
            cluster.kubectl("create", "namespace", "other");
            cluster.kubectl("-n", "other", "apply", "-f", role.toString());
            String token = cluster.kubectl("-n", "other", "create", "token", "mintmark")
                    .strip();
            move(
                    cluster.url("mintmark"),
                    "kubernetes://other?kubeconfig=" + cluster.kubeconfig(cluster.port(), "token: " + token));
        }
    }

    private void move(String from, String to) throws Exception {
        try (Registry old =
                Mintmark.builder().registry(from).datacenter(0).assumeNew(true).openRegistry()) {
            old.init();
            old.reserve(List.of(354, 600));
        }
        List<BoxProcess> boxes = new ArrayList<>(List.of(start(from, Ports.free()), start(from, Ports.free())));
        Map<String, String> variables = Map.of(
                "OLD",
                from,
                "NEW",
                to,
                "BOXES",
                boxes.get(0).url() + "," + boxes.get(1).url());
        List<String> steps =
                Manual.page("registries").section("Moving to another store").blocks("sh");
        List<String> failures = new CopyOnWriteArrayList<>();
        AtomicBoolean done = new AtomicBoolean();
        try (MintmarkClient client = MintmarkClient.builder()
                .servers(boxes.get(0).url(), boxes.get(1).url())
                .build()) {
            FutureTask<List<Long>> requestMetrics = new FutureTask<>(() -> call(client, done, failures));
            new Thread(requestMetrics).start();
            try {
                assertThat(Shell.run(folder, steps.get(0), variables)).contains("1006 node ids are in the new store");
                for (int i = 0; i < boxes.size(); i++) {
                    BoxProcess box = boxes.get(i);
                    stop(box);
                    boxes.set(i, start(to, box.port()));
                    assertThat(Shell.run(folder, "mintmark doctor --server \"$BOXES\"", variables))
                            .contains("one registry");
                }
                assertThat(Shell.run(folder, steps.get(1), variables))
                        .contains("the move is finished", "ok    data centre 0");
            } finally {
                done.set(true);
            }
            assertThat(requestMetrics.get()).hasSizeGreaterThan(500).doesNotHaveDuplicates();
        }
        assertThat(failures).isEmpty();
        boxes.forEach(this::stop);

        // The old store's ids come back into use, above their bounds.
        try (Mintmark heir = Mintmark.builder()
                .registry(to)
                .datacenter(0)
                .nodeId(firstNodeId)
                .open()) {
            spans.add(heir, heir.layout().decode(heir.nextId()));
            assertThat(heir.nodes(Duration.ZERO).get().inUse())
                    .filteredOn(Registry.Node::reserved)
                    .map(Registry.Node::nodeId)
                    .containsExactly(354);
        }
        assertThat(spans.sharedMillis()).isZero();
        try (Child late = BoxProcess.start(folder, "--registry", from, "--datacenter", "0", "--create")
                .process()) {
            assertThat(late.exitStatus()).isEqualTo(1);
            assertThat(late.output()).contains("has moved to another store");
        }
    }

    private BoxProcess start(String url, int port) {
        BoxProcess box = BoxProcess.start(folder, port, Map.of(), List.of("--registry", url, "--datacenter", "0"));
        started.add(box);
        DecodedId first = Layout.DEFAULT.decode(box.ready().id());
        spans.add(box, first);
        firstNodeId = firstNodeId < 0 ? first.node() : firstNodeId;
        return box;
    }

    private void stop(BoxProcess box) {
        spans.add(box, Layout.DEFAULT.decode(box.id()));
        assertThat(box.get("/v1/status")
                        .json()
                        .getAsJsonObject("refusals")
                        .asMap()
                        .values())
                .allMatch(count -> count.getAsInt() == 0);
        box.process().terminate();
        assertThat(box.process().exitStatus()).isZero();
    }

    private static List<Long> call(MintmarkClient client, AtomicBoolean done, List<String> failures) {
        List<Long> ids = new ArrayList<>();
        while (!done.get()) {
            try {
                ids.add(client.nextId());
            } catch (IdUnavailableException e) {
                failures.add(e.getMessage());
            }
            Await.sleep(Duration.ofMillis(2));
        }
        return ids;
    }
}
