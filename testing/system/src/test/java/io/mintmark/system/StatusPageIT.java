package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.store.Store;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.SteppedClock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in a real browser. It leaves screenshots in {@code target/screenshots}. */
class StatusPageIT {
    private static final Path SHOTS = Path.of("target/screenshots");
    private static final String HOSTILE = "<img/src=x/onerror=document.title='owned'>";

    @Test
    void itShowsALiveBoxThenItsRefusalAndReadsAPastedId(@TempDir Path folder) throws Exception {
        SteppedClock clock = new SteppedClock(folder);
        Files.writeString(folder.resolve("token"), "s3cret");
        try (EtcdCluster etcd = new EtcdCluster(folder, 1);
                Store store = RegistryServer.storeAt(etcd.url("page"));
                Mintmark others = at(etcd).lanes(40).open();
                Registry registry = at(etcd).openRegistry();
                Browser browser = new Browser(folder)) {
            Await.until("all lanes are claimed", () -> others.status().nodeIds().size() == 40);
            List<Integer> free = IntStream.range(0, 512)
                    .boxed()
                    .filter(id -> !others.status().nodeIds().contains(id))
                    .toList();
            registry.reserve(free.subList(320, 326));
            store.compareAndSet(
                    "node-" + free.get(3),
                    null,
                    "mintUntil=4102444800000 holder=" + HOSTILE + " token=0000000000000000");
            List<String> options = List.of(
                    "--registry",
                    etcd.url("page"),
                    "--datacenter",
                    "0",
                    "--node-id",
                    "" + free.get(100),
                    "--token-file",
                    "token");
            try (BoxProcess box = BoxProcess.start(folder, Ports.free(), clock.environment(), options)
                    .ready()) {
                browser.emulate(1100, "light");
                browser.open(box.url().replace("//", "//me:s3cret@"));

                browser.awaitText("#state", "Minting");
                browser.awaitText("#legend", "464 free");
                assertThat(browser.text("#legend")).contains("1 held here", "41 held elsewhere", "6 reserved");
                assertThat(browser.text(".facts")).contains(free.get(100) + "\n", " s of 30", "within a second");
                assertThat(browser.evaluate("document.querySelectorAll('#map i').length"))
                        .isEqualTo("512");
                assertThat(browser.evaluate("document.querySelector('#in-use').textContent"))
                        .contains(HOSTILE);
                assertThat(browser.evaluate("document.images.length")).isEqualTo("0");

                browser.paste("#id", " \"2138787284382666759\" ");
                browser.awaitText("#fields", "2027-01-01T00:00:00.000Z");
                assertThat(browser.text("#bits .node")).isEqualTo("0000000101");
                assertThat(browser.text("#bits .sequence")).isEqualTo("000000000111");
                callUntil(
                        box,
                        "the chart has points",
                        () -> Integer.parseInt(browser.evaluate("samples.length"))
                                > Integer.getInteger("page.seconds", 3));
                assertThat(browser.text("#ids-peak")).matches("peak [1-9].*");
                assertThat(browser.errors()).isEmpty();
                browser.screenshot(SHOTS.resolve("light.png"));

                clock.set(Duration.ofSeconds(-50));
                callUntil(
                        box,
                        "refusals show",
                        () -> browser.text("#refusals-peak").matches("peak [1-9].*"));
                assertThat(browser.text("#verdict")).contains("Refusing: clock_moved_back", "--max-clock-step");
                browser.awaitText("#alarms", "clock_moved_back");
                assertThat(browser.text("#clock")).matches("(49|50)\\.\\d s behind");
                browser.paste("#id", "2138787284382666800");
                browser.awaitText("#doubts", "looks rounded");
                browser.emulate(1100, "dark");
                browser.screenshot(SHOTS.resolve("dark.png"));
                browser.emulate(360, "light");
                browser.screenshot(SHOTS.resolve("phone.png"));
                assertThat(browser.evaluate("document.documentElement.scrollWidth"))
                        .isEqualTo("360");

                browser.paste("#id", "2.13879E+18");
                browser.awaitText("#doubts", "digits are lost");
                assertThat(
                                browser.evaluate(
                                        "[...new Set(performance.getEntriesByType('resource').map(entry => new URL(entry.name).host))]"))
                        .isEqualTo("127.0.0.1:" + box.port());
            }
            browser.awaitText("#state", "No answer");
        }
    }

    private static Mintmark.Builder at(EtcdCluster etcd) {
        return Mintmark.builder().registry(etcd.url("page")).datacenter(0).assumeNew(true);
    }

    private static void callUntil(BoxProcess box, String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            box.get("/v1/ids?count=1000", "Authorization", "Bearer s3cret");
            return condition.getAsBoolean();
        });
    }
}
