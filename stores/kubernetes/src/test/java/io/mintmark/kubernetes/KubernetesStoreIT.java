package io.mintmark.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.KubeApiServer;
import io.mintmark.testkit.LibraryBox;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.Relay;
import io.mintmark.testkit.SelfSigned;
import io.mintmark.testkit.ServerStoreContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KubernetesStoreIT extends ServerStoreContract {
    private static final List<String> VERBS = List.of("get", "list", "create", "update");

    @AutoClose
    private KubeApiServer cluster;

    @BeforeAll
    void startCluster(@TempDir Path folder) throws IOException {
        cluster = new KubeApiServer(folder, Project.file("deploy/kubernetes/role.yaml"));
    }

    @Override
    protected RegistryServer server() {
        return cluster;
    }

    @Test
    void theShippedRoleHasTheseVerbsAlone() {
        assertThat(cluster.kubectl(
                        "get", "role", "mintmark", "-o", "jsonpath={.rules[*].resources[*]} {.rules[*].verbs[*]}"))
                .isEqualTo("leases " + String.join(" ", VERBS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "list", "create", "update"})
    void aMissingPermissionIsNamed(String verb) {
        String name = "no-" + verb;
        String others = VERBS.stream().filter(other -> !other.equals(verb)).collect(Collectors.joining(","));
        cluster.kubectl("create", "serviceaccount", name);
        cluster.kubectl("create", "role", name, "--resource=leases", "--verb=" + others);
        cluster.kubectl("create", "rolebinding", name, "--role=" + name, "--serviceaccount=ids:" + name);
        boxAt(cluster.url(name)).nodeId(2).open().close();
        int nodeId = verb.equals("update") ? 2 : 3;

        assertThatThrownBy(boxAt(urlFor(name, "token: " + cluster.token(name))).nodeId(nodeId)::open)
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("cannot " + verb + " resource \"leases\"", "bind a Role");
    }

    @Test
    void anUpdateThatArrivesAfterTheLeaseWasDeletedDoesNotCreateIt() throws StoreException {
        String path = "apis/coordination.k8s.io/v1/namespaces/ids/leases/late.node-1";
        ApiServer api = new ApiServer(
                cluster.kubeconfig(cluster.port(), "token: " + cluster.token("mintmark"))
                        .toString(),
                null);
        try (Store store = open("late")) {
            store.compareAndSet("node-1", null, "a");
            JsonNode asTheStoreSendsIt = api.call("GET", path, null).requireSuccess();
            cluster.kubectl("delete", "leases", "-l", "mintmark.io/registry=late");

            assertThat(api.call("PUT", path, asTheStoreSendsIt).isConflict()).isTrue();
            assertThat(store.read("node-1")).isNull();

            ((ObjectNode) asTheStoreSendsIt.get("metadata")).remove("uid");
            assertThat(api.call("PUT", path, asTheStoreSendsIt).status())
                    .as("with the version alone")
                    .isEqualTo(201);
        }
    }

    @Test
    void aPodsTokenIsReadAgainWhenItHasRotated(@TempDir Path folder) throws Exception {
        Path token = Files.writeString(folder.resolve("token"), boundToken("first"));
        Map<String, String> pod = Map.of(
                "kubernetes.auth.tryKubeConfig",
                "false",
                "KUBERNETES_SERVICE_HOST",
                "127.0.0.1",
                "KUBERNETES_SERVICE_PORT",
                "" + cluster.port(),
                "kubernetes.certs.ca.file",
                cluster.certificate().toString(),
                "kubernetes.auth.serviceAccount.token",
                token.toString());
        pod.forEach(System::setProperty);
        try (Store store = RegistryServer.storeAt("kubernetes://ids/pod");
                Store stale = RegistryServer.storeAt(urlFor("pod", "token: " + Files.readString(token)))) {
            store.compareAndSet("node-1", null, "a");
            Files.writeString(token, boundToken("second"));
            cluster.kubectl("delete", "secret", "first");
            Await.until("the first token has lapsed", () -> catchThrowable(stale::list) != null);

            assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();
        } finally {
            pod.keySet().forEach(System::clearProperty);
        }
    }

    @Test
    void aKubeconfigsLoginPlugInIsRun(@TempDir Path folder) throws Exception {
        Path credential =
                Files.writeString(folder.resolve("credential.json"), """
                {"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}
                """.formatted(cluster.token("mintmark")));
        String user = "exec: {apiVersion: client.authentication.k8s.io/v1, command: cat, args: ['" + credential + "']}";

        try (Mintmark box = boxAt(urlFor("plug-in", user)).open()) {
            assertThat(box.nextId()).isPositive();
        }
    }

    @Test
    void wrongCredentialsAndPlacesStopTheBoxWithTheirCause() {
        Map.of(
                        urlFor("ids", "token: wr0ng"),
                        "Unauthorized",
                        cluster.url("ids") + "&context=other",
                        "no context named other",
                        "kubernetes://ids?kubeconfig=/no/such",
                        "/no/such",
                        cluster.url("ids").replace("//ids/", "//elsewhere/"),
                        "in the namespace \"elsewhere\"")
                .forEach((url, cause) -> assertThatThrownBy(() -> boxAt(url).open())
                        .hasMessageContaining(cause)
                        .hasMessageNotContainingAny("wr0ng", "gave up"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"kubernetes://", "kubernetes://Ids", "kubernetes://ids/a.b", "kubernetes://ids/a/b"})
    void aWrongUrlIsExplained(String url) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> boxAt(url).open())
                .withMessageContaining("kubernetes://NAMESPACE/PREFIX");
    }

    @Test
    void aKubeconfigsTokenFileIsReadAgainAndABadOneDoesNoLastingHarm() throws Exception {
        Path config = cluster.kubeconfig(cluster.port(), "tokenFile: rotating-token");
        Path token = Files.writeString(config.resolveSibling("rotating-token"), boundToken("third") + "\n");
        try (Store store = RegistryServer.storeAt("kubernetes://ids/token-file?kubeconfig=" + config)) {
            store.compareAndSet("node-1", null, "a");
            Files.delete(token);
            cluster.kubectl("delete", "secret", "third");
            Await.until("the token has lapsed", () -> catchThrowable(store::list) != null);
            assertThatThrownBy(store::list).hasMessageContainingAll("Unauthorized", "cannot read " + token);
            Files.writeString(token, "half");
            assertThatThrownBy(store::list).hasMessageContaining("Unauthorized");
            Files.writeString(token, cluster.token("mintmark"));
            assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();
        }
    }

    @Test
    void aNewClientCertificateIsUsed(@TempDir Path folder) throws Exception {
        Supplier<SelfSigned> issue =
                () -> SelfSigned.make(folder, "client", "-subj", "/CN=system:serviceaccount:ids:mintmark")
                        .asSec1();
        SelfSigned client = issue.get();
        String embedded = "client-certificate-data: " + EtcdCluster.base64(Files.readString(client.cert()))
                + ", client-key-data: " + EtcdCluster.base64(Files.readString(client.key()));
        try (Store store = RegistryServer.storeAt(
                        urlFor("cert", "client-certificate: " + client.cert() + ", client-key: " + client.key()));
                Store stale = RegistryServer.storeAt(urlFor("cert", embedded))) {
            cluster.trustClients(client.cert());
            Await.until("the certificate is accepted", () -> catchThrowable(stale::list) == null);
            store.compareAndSet("node-1", null, "a");
            cluster.trustClients(issue.get().cert());
            Await.until("the first certificate is refused", () -> catchThrowable(stale::list) != null);
            assertThat(store.compareAndSet("node-1", "a", "b")).isTrue();
        }
    }

    @Test
    void aKubeconfigThatNowNamesAnotherServerIsNotFollowed() throws Exception {
        Path config = cluster.kubeconfig(cluster.port(), "token: wr0ng");
        try (Relay other = new Relay(cluster.port());
                Store store = RegistryServer.storeAt("kubernetes://ids/stays?kubeconfig=" + config)) {
            assertThatThrownBy(store::list).hasMessageContaining("Unauthorized");
            Files.writeString(
                    config, Files.readString(cluster.kubeconfig(other.port(), "token: " + cluster.token("mintmark"))));
            assertThatThrownBy(store::list).hasMessageContaining("another registry");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "token: \"wr0ng",
                "token: \"wr0ng\\nwr0ng\"",
                "token: [wr0ng]",
                "client-certificate-data: wr0ng, client-key-data: wr0ng"
            })
    void aDamagedKubeconfigIsNotQuoted(String user) {
        try (Store store = RegistryServer.storeAt(urlFor("damaged", user))) {
            StoreException failure = catchThrowableOfType(StoreException.class, store::list);
            assertThat(Throwables.getStackTrace(failure)).doesNotContain("wr0ng");
            assertThat(failure.isPermanent()).isTrue();
        }
    }

    @Test
    void theCertificateIsCheckedAgainstTheTlsServerName() throws Exception {
        try (Store store = RegistryServer.storeAt(editedUrl(
                "server: \"https://127.0.0.1",
                "tls-server-name: " + SelfSigned.HOST + ", server: \"https://localhost"))) {
            assertThat(store.list()).isEmpty();
        }
        try (Store store = RegistryServer.storeAt(editedUrl("server:", "tls-server-name: other.test, server:"))) {
            assertThatThrownBy(store::list).hasMessageContaining("other.test");
        }
    }

    @Test
    void eachAddressOfTheServersNameIsTried(@TempDir Path folder) throws Exception {
        LibraryBox.mintsAtSecondAddress(
                folder,
                SelfSigned.HOST,
                cluster.port(),
                editedUrl("127.0.0.1", SelfSigned.HOST).replace("edited", "named"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "*.example.test, my_host, [::1], 127.0.0.1"})
    void noProxyIsObeyed(String noProxy) throws Exception {
        try (Relay proxy = new Relay(cluster.port())) {
            proxy.cut();
            Map<String, String> properties = Map.of(
                    "kubeconfig",
                    cluster.kubeconfig(cluster.port(), "token: " + cluster.token("mintmark"))
                            .toString(),
                    "https.proxy",
                    "http://127.0.0.1:" + proxy.port(),
                    "no.proxy",
                    noProxy);
            properties.forEach(System::setProperty);
            try (Store store = RegistryServer.storeAt("kubernetes://ids/direct")) {
                assertThat(store.list()).isEmpty();
            } finally {
                properties.keySet().forEach(System::clearProperty);
            }
        }
    }

    private String editedUrl(String from, String to) throws IOException {
        Path config = cluster.kubeconfig(cluster.port(), "token: " + cluster.token("mintmark"));
        return "kubernetes://ids/edited?kubeconfig="
                + Files.writeString(config, Files.readString(config).replace(from, to));
    }

    /** A token that lapses when the secret of this name is deleted. */
    private String boundToken(String secret) {
        cluster.kubectl("create", "secret", "generic", secret);
        return cluster.kubectl(
                        "create", "token", "mintmark", "--bound-object-kind=Secret", "--bound-object-name=" + secret)
                .strip();
    }

    private String urlFor(String name, String user) {
        return "kubernetes://ids/" + name + "?kubeconfig=" + cluster.kubeconfig(cluster.port(), user);
    }
}
