package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.mintmark.Layout;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.KubeApiServer;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files under {@code deploy}, against the programs that read them. */
class DeploymentIT {
    private static final Path DEPLOY = Project.file("deploy");

    @TempDir
    Path folder;

    @Test
    void theAlertsPassTheirTestsAndEachHasARunbookEntry() throws IOException {
        String promtool = Programs.find("promtool", "apt-get install prometheus");
        assertThat(Child.run(folder, promtool, "test", "rules", DEPLOY + "/monitoring/alerts-test.yml"))
                .contains("SUCCESS");

        assertThat(matches("alert: (\\w+)", read("monitoring/alerts.yml")))
                .isEqualTo(matches("\n## (\\w+)", Manual.page("runbook").text()))
                .isEqualTo(matches("- name: (\\w+)", read("monitoring/alerts-test.yml")));
    }

    @Test
    void alertsAndDashboardAreValidQueriesOfARealBoxsMetrics() throws IOException {
        List<String> queries = new ArrayList<>();
        for (JsonElement panel : JsonParser.parseString(read("monitoring/dashboard.json"))
                .getAsJsonObject()
                .getAsJsonArray("panels")) {
            panel.getAsJsonObject()
                    .getAsJsonArray("targets")
                    .forEach(target ->
                            queries.add(target.getAsJsonObject().get("expr").toString()));
        }
        Files.writeString(
                folder.resolve("rules.yml"),
                queries.stream()
                        .map(query -> "{record: r" + queries.indexOf(query) + ", expr: "
                                + query.replace("$__rate_interval", "1m") + "}")
                        .collect(Collectors.joining(",", "groups: [{name: panels, rules: [", "]}]")));
        assertThat(Child.run(
                        folder, Programs.find("promtool", "apt-get install prometheus"), "check", "rules", "rules.yml"))
                .contains(queries.size() + " rules found");

        SelfSigned tls = SelfSigned.make(folder, "box");
        try (BoxProcess box = BoxProcess.start(
                        folder,
                        "--registry",
                        "file:registry",
                        "--lanes",
                        "3",
                        "--tls-cert",
                        tls.cert().toString(),
                        "--tls-key",
                        tls.key().toString())
                .ready()) {
            String metrics = Child.run(
                    folder,
                    Programs.find("curl", "apt-get install curl"),
                    "-s",
                    "--cacert",
                    tls.cert().toString(),
                    box.url().replace("http:", "https:") + "/metrics");
            assertThat(Double.parseDouble(matches("(?m)^mintmark_certificate_end_timestamp_seconds (.*)", metrics)
                            .iterator()
                            .next()))
                    .isCloseTo(System.currentTimeMillis() / 1e3 + 2 * 86_400, within(600.0));
            String used = read("monitoring/dashboard.json") + read("monitoring/alerts.yml");

            assertThat(matches("(mintmark_\\w+)", used))
                    .hasSizeGreaterThan(10)
                    .isSubsetOf(matches("(?m)^(mintmark_\\w+)", metrics));
            assertThat(matches("(kind=\"\\w+\")", used)).isSubsetOf(matches("(kind=\"\\w+\")", metrics));
            assertThat(matches("by \\((?!job)(\\w+)\\)", used)).isSubsetOf(matches("\\{(\\w+)=", metrics));
            assertThat(metrics)
                    .contains(
                            "mintmark_node_ids_free 509.0",
                            "mintmark_lease_duration_seconds 30.0",
                            "mintmark_layout_end_timestamp_seconds 3.487858230208E9");
        }
    }

    @Test
    void theApiServerAcceptsTheManifestsAndABoxRunsWithTheirSettings() throws IOException {
        try (KubeApiServer cluster = new KubeApiServer(folder, DEPLOY.resolve("kubernetes/role.yaml"))) {
            cluster.kubectl(
                    "label", "namespace", KubeApiServer.NAMESPACE, "pod-security.kubernetes.io/warn=restricted");
            assertThat(cluster.kubectl(
                            "apply", "--validate=strict", "--warnings-as-errors", "-f", DEPLOY + "/kubernetes"))
                    .contains(
                            "deployment.apps/mintmark created",
                            "service/mintmark created",
                            "poddisruptionbudget.policy/mintmark created");
            String container = "{.spec.template.spec.containers[0]";
            String[] settings = cluster.kubectl(
                            "get",
                            "deployment",
                            "mintmark",
                            "-o",
                            "jsonpath=" + container + ".env[?(@.name=='MINTMARK_REGISTRY')].value} " + container
                                    + ".readinessProbe.httpGet.path} " + container + ".livenessProbe.httpGet.path} "
                                    + container + ".env[?(@.name=='MINTMARK_CREATE')].value}")
                    .split(" ", -1);
            Map<String, String> environment = Map.of(
                    "MINTMARK_REGISTRY",
                    settings[0].replace("$(NAMESPACE)", KubeApiServer.NAMESPACE),
                    "MINTMARK_DATACENTER",
                    "0",
                    "MINTMARK_CREATE",
                    settings[3],
                    "MINTMARK_MISTYPED",
                    "draws a warning, in JSON too",
                    "MINTMARK_LOG_FORMAT",
                    "json",
                    "KUBECONFIG",
                    cluster.kubeconfig(cluster.port(), "token: " + cluster.token("mintmark"))
                            .toString());

            try (BoxProcess box = BoxProcess.start(folder, Ports.free(), environment, List.of())
                    .ready()) {
                assertThat(List.of(box.get(settings[1]), box.get(settings[2])))
                        .map(Http::status)
                        .containsOnly(200);
                assertThat(cluster.kubectl("get", "leases"))
                        .contains("mintmark.node-"
                                + Layout.DEFAULT.decode(box.id()).node());
                box.process().terminate();
                assertThat(box.process().exitStatus()).isZero();

                assertThat(box.process().output()).contains("released node id");
                assertThat(box.process().output().lines())
                        .map(line -> JsonParser.parseString(line).getAsJsonObject())
                        .allSatisfy(event -> assertThat(event.asMap())
                                .containsOnlyKeys("time", "level", "message")
                                .allSatisfy((name, value) -> assertThat(
                                                value.getAsJsonPrimitive().isString())
                                        .isTrue()));
            }
        }
    }

    @Test
    void anIdInAJsonLogIsText() {
        Child failed = BoxProcess.mintmark(
                folder, Map.of(), List.of("serve", "--log-format=json", "--registry", "2138787284382666759\n"));

        assertThat(failed.exitStatus()).isEqualTo(2);
        assertThat(JsonParser.parseString(failed.output())
                        .getAsJsonObject()
                        .get("message")
                        .getAsString())
                .contains("2138787284382666759");
    }

    @Test
    void systemdFindsNoFaultInTheUnit() throws IOException {
        Path unit = Files.writeString(
                folder.resolve("mintmark.service"),
                read("mintmark.service")
                        .replace(
                                "/opt/mintmark/bin",
                                Project.file("cli/src/main/dist").toString()));

        assertThat(Child.run(
                        folder, Programs.find("systemd-analyze", "apt-get install systemd"), "verify", unit.toString()))
                .doesNotContain("mintmark.service");
        assertThat(read("mintmark.service")).contains("MINTMARK_REGISTRY=", "MINTMARK_DATACENTER=");
    }

    @Test
    void aCopyOfTheUnitDoesNotStartUntilItIsGivenADataCentre() throws IOException {
        Map<String, String> environment = matches("Environment=(.*)", read("mintmark.service")).stream()
                .map(line -> line.replaceFirst("etcd://.*", "etcd://127.0.0.1:" + Ports.free())
                        .split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        try (BoxProcess box = BoxProcess.start(folder, Ports.free(), environment, List.of())) {
            assertThat(box.process().exitStatus()).isEqualTo(2);
            assertThat(box.process().output()).contains("needs --datacenter 0 or 1");
        }
    }

    private static String read(String file) throws IOException {
        return Files.readString(DEPLOY.resolve(file));
    }

    private static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }
}
