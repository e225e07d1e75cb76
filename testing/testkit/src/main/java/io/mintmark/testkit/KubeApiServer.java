package io.mintmark.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A real kube-apiserver over a real etcd, with RBAC on. Its registries are reached with the shipped Role alone. */
public final class KubeApiServer implements RegistryServer {
    public static final String NAMESPACE = "ids";
    private static final String INSTALL = "micromamba create -p DIR -c conda-forge kubernetes-server kubernetes-client";
    private static final String ADMIN_TOKEN = "admin-token";

    private final String program = Programs.find("kube-apiserver", INSTALL);
    private final int port = Ports.free();
    private final Path folder;
    private final SelfSigned certificate;
    private final EtcdCluster etcd;
    private final String token;
    private Child process;

    /** Starts it, and applies the file that holds the Role and its service account, {@code mintmark}. */
    public KubeApiServer(Path folder, Path role) throws IOException {
        this.folder = folder;
        certificate = SelfSigned.make(folder, "apiserver");
        Files.writeString(folder.resolve("tokens.csv"), ADMIN_TOKEN + ",admin,admin,system:masters\n");
        trustClients(certificate.cert());
        etcd = new EtcdCluster(folder, 1);
        process = launch();
        kubectl("create", "namespace", NAMESPACE);
        kubectl("apply", "-f", role.toAbsolutePath().toString());
        token = token("mintmark");
    }

    public Path certificate() {
        return certificate.cert();
    }

    /** Accepts only this client certificate, once the server has noticed the change. */
    public void trustClients(Path cert) throws IOException {
        Files.writeString(folder.resolve("clients.crt"), Files.readString(cert));
    }

    /** Runs kubectl as the administrator, and returns what it printed. */
    public String kubectl(String... arguments) {
        return Child.run(folder, kubectlCommand(arguments).toArray(String[]::new));
    }

    /** A new token of a service account. */
    public String token(String account) {
        return kubectl("create", "token", account, "--duration=2h").strip();
    }

    /** Writes a kubeconfig whose user is given as YAML, such as {@code token: abc}. */
    public Path kubeconfig(int port, String user) {
        try {
            return Files.writeString(Files.createTempFile(folder, "kubeconfig-", ".yaml"), """
                    apiVersion: v1
                    kind: Config
                    current-context: test
                    contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
                    clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                    users: [{name: test, user: {%s}}]
                    """.formatted(
                            NAMESPACE, port, certificate(), user));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Saves a snapshot of the cluster's etcd. The result restores it while the API server is stopped. */
    public Runnable snapshot() {
        Runnable restore = etcd.snapshot();
        return () -> {
            kill();
            restore.run();
            restart();
        };
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public String url(int port, String name) {
        return "kubernetes://" + NAMESPACE + "/" + name + "?kubeconfig=" + kubeconfig(port, "token: " + token);
    }

    @Override
    public void kill() {
        process.close();
    }

    @Override
    public void restart() {
        process = launch();
    }

    @Override
    public void close() {
        kill();
        etcd.close();
    }

    private List<String> kubectlCommand(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("kubectl", INSTALL),
                "--kubeconfig=" + kubeconfig(port, "token: " + ADMIN_TOKEN),
                "--cache-dir=" + folder.resolve("kubectl-cache")));
        command.addAll(List.of(arguments));
        return command;
    }

    private Child launch() {
        Child started = Child.start(
                folder,
                List.of(
                        program,
                        "--etcd-servers=http://127.0.0.1:" + etcd.ports().get(0),
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--secure-port=" + port,
                        "--tls-cert-file=" + certificate.cert(),
                        "--tls-private-key-file=" + certificate.key(),
                        "--token-auth-file=tokens.csv",
                        "--client-ca-file=" + folder.resolve("clients.crt"),
                        "--authorization-mode=RBAC",
                        "--service-account-issuer=https://127.0.0.1",
                        "--service-account-key-file=" + certificate.cert(),
                        "--service-account-signing-key-file=" + certificate.key(),
                        "--service-cluster-ip-range=10.0.0.0/24"),
                Map.of());
        started.awaitOutput("Serving securely");
        Await.until("the API server is ready", () -> {
            try (Child probe = Child.start(folder, kubectlCommand("get", "--raw=/readyz"), Map.of())) {
                return probe.exitStatus() == 0;
            }
        });
        return started;
    }
}
