package io.mintmark.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.internal.clock.SystemClock;
import io.mintmark.internal.file.FileStore;
import io.mintmark.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileLossIT extends LossContract {
    @TempDir
    Path folder;

    @Test
    void theFolderIsPutBack() throws Exception {
        survives("file:" + folder.resolve("registry"), Check.UNTIL_RENEWED, () -> {
            shell("cp -a registry backup");
            return () -> shell("mv registry lost && mv backup registry");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"rsync -a --delete backup/ registry", "cp backup/* registry", "cp -a backup/. registry"})
    void everyWayToCopyFilesBackChangesTheEra(String restore) throws Exception {
        Programs.find("rsync", "apt-get install rsync");
        try (Store store = new FileStore(folder.resolve("registry"), SystemClock.INSTANCE)) {
            String era = store.era("");
            shell("cp -a registry backup");
            Await.sleep(Duration.ofSeconds(1)); // rsync compares times in whole seconds.
            store.compareAndSet("node-1", null, "a");
            assertThat(store.era(era)).isEqualTo(era);
            shell(restore);
            assertThat(store.era(era)).isNotEqualTo(era);
        }
    }

    @Test
    void theCheckSeesTwoRegistriesShareANodeId() throws Exception {
        try (Fleet fleet = new Fleet()) {
            fleet.open(1, () -> boxAt("file:" + folder.resolve("one")).nodeId(5));
            fleet.open(1, () -> boxAt("file:" + folder.resolve("other")).nodeId(5));
            Await.until("they share some milliseconds", () -> fleet.sharedMillis() > 100);
            assertThat(fleet.refusals()).isEmpty();
        }
    }

    private void shell(String command) {
        Child.run(folder, "sh", "-c", command);
    }
}
