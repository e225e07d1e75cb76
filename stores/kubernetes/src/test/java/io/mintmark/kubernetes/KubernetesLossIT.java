package io.mintmark.kubernetes;

import io.mintmark.testkit.KubeApiServer;
import io.mintmark.testkit.LossContract;
import io.mintmark.testkit.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** One at a time: two API servers and their boxes leave two cores no time for renewals. */
@Execution(ExecutionMode.SAME_THREAD)
class KubernetesLossIT extends LossContract {
    private static final Path ROLE = Project.file("deploy/kubernetes/role.yaml");

    @TempDir
    Path folder;

    @Test
    void theObjectsAreCreatedAgainFromABackup() throws Exception {
        try (KubeApiServer cluster = new KubeApiServer(folder, ROLE)) {
            survives(cluster.url("ids"), Check.UNTIL_RENEWED, () -> {
                Path backup = save(cluster.kubectl("get", "leases", "-o", "yaml"));
                return () -> {
                    cluster.kubectl("delete", "--raw", "/apis/coordination.k8s.io/v1/namespaces/ids/leases");
                    cluster.kubectl("create", "-f", backup.toString());
                };
            });
        }
    }

    @Test
    void theClustersEtcdIsRestored() throws Exception {
        try (KubeApiServer cluster = new KubeApiServer(folder, ROLE)) {
            survives(cluster.url("ids"), Check.WITHOUT_AN_ERA, cluster::snapshot);
        }
    }

    private Path save(String objects) {
        try {
            return Files.writeString(folder.resolve("backup.yaml"), objects);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
