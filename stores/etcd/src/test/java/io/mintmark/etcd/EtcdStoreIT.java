package io.mintmark.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.LibraryBox;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.Relay;
import io.mintmark.testkit.ServerStoreContract;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EtcdStoreIT extends ServerStoreContract {
    @AutoClose
    private EtcdCluster etcd;

    @BeforeAll
    void startEtcd(@TempDir Path folder) {
        etcd = new EtcdCluster(folder, 3);
    }

    @Override
    protected RegistryServer server() {
        return etcd;
    }

    static Store at(String url) {
        return RegistryServer.storeAt(url);
    }

    @Test
    void aNestedPrefixIsAnotherRegistryAndASlashIsNot() throws StoreException {
        open("outer").compareAndSet("node-1", null, "outer");
        open("outer/inner").compareAndSet("node-1", null, "inner");
        assertThat(open("/outer/").list()).isEqualTo(Map.of("node-1", "outer"));
    }

    @Test
    void aDeadMemberAndASilentOneArePassedOver() throws Exception {
        try (Relay silent = new Relay(etcd.ports().get(0))) {
            silent.cut();
            Store store = at(EtcdCluster.url(
                    List.of(Ports.free(), silent.port(), etcd.ports().get(1)), "failover"));
            assertThat(store.compareAndSet("node-1", null, "a")).isTrue();
            assertThat(store.read("node-1")).isEqualTo("a");
        }
    }

    @Test
    void aWriteThatLandedUnansweredIsNeverReportedAsNotMade() throws Exception {
        try (Relay mute = new Relay(etcd.ports().get(0))) {
            mute.rewriteReplies(reply -> "");
            Store store = at(EtcdCluster.url(List.of(mute.port(), etcd.ports().get(1)), "unanswered"));
            assertThatThrownBy(() -> store.compareAndSet("node-1", null, "a")).isInstanceOf(StoreException.class);
            assertThat(store.read("node-1")).isEqualTo("a");
        }
    }

    @Test
    void withNoMemberAnsweringACallEndsAndNamesEach() throws Exception {
        try (Relay silent = new Relay(etcd.ports().get(0))) {
            silent.cut();
            int dead = Ports.free();
            StoreException failure = catchThrowableOfType(
                    StoreException.class,
                    () -> at(EtcdCluster.url(List.of(dead, silent.port()), "")).list());
            assertThat(failure).hasMessageContainingAll(dead + ": cannot connect", silent.port() + ": no answer");
            assertThat(failure.isPermanent()).isFalse();
        }
    }

    @Test
    void anotherServersAnswerIsNotReadAsAnAbsentKey() throws Exception {
        try (Relay impostor = new Relay(etcd.ports().get(0))) {
            impostor.rewriteReplies(reply -> reply.replace("\"header\"", "\"foobar\""));
            assertThatThrownBy(() ->
                            at(EtcdCluster.url(List.of(impostor.port()), "")).read("header"))
                    .hasMessageContaining("not an answer of etcd");
        }
    }

    @Test
    void aFullEtcdIsExplained(@TempDir Path folder) {
        try (EtcdCluster tiny = new EtcdCluster(folder, 1, "--quota-backend-bytes=1")) {
            assertThatThrownBy(() -> at(tiny.url("full")).compareAndSet("node-1", null, "a"))
                    .hasMessageContaining("--auto-compaction-retention");
        }
    }

    @Test
    void aLongerLeaseNeedsInit() {
        Supplier<Mintmark.Builder> box = () ->
                Mintmark.builder().registry(etcd.url("longer")).datacenter(0).assumeNew(true);
        box.get().open().close();
        Mintmark.Builder longer = box.get().lease(Duration.ofMinutes(10));
        assertThatThrownBy(longer::open)
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("mintmark init --lease");
        assertThat(longer.openRegistry().init().longestLease()).hasMinutes(10);
        longer.open().close();
    }

    @Test
    void aNameMayHaveAnUnderscoreAndSeveralAddresses(@TempDir Path folder) throws Exception {
        LibraryBox.mintsAtSecondAddress(folder, "my_etcd", etcd.port(), "etcd://my_etcd:" + etcd.port() + "/named");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            etcd:// | write it like
            etcd://me:se/cret@127.0.0.1 | percent-encode
            etcd://me:se%cret@127.0.0.1 | %25
            etcd://127.0.0.1:99999 | port from
            etcd://127.0.0.1, | each endpoint
            etcd://me@127.0.0.1 | log in either
            etcd://127.0.0.1?pass=secret | its options are
            etcd://127.0.0.1?password=secret | log in either
            etcd://me:secret@127.0.0.1?password-env=PATH | more than one way
            etcd://me@127.0.0.1?password-env=MINTMARK_UNSET | is not set
            etcd://127.0.0.1?ca=/no/such.pem | cannot read /no/such.pem
            etcd://127.0.0.1?cert=a.pem | go together
            """)
    void aWrongUrlIsExplainedWithoutItsPassword(String url, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> boxAt(url).openRegistry())
                .withMessageContaining(cause)
                .withMessageNotContaining("cret");
    }
}
