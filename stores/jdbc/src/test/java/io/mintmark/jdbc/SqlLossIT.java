package io.mintmark.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Alarm;
import io.mintmark.Mintmark;
import io.mintmark.store.Store;
import io.mintmark.store.StoreException;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Fleet;
import io.mintmark.testkit.LossContract;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.RegistryServer;
import io.mintmark.testkit.Relay;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlLossIT extends LossContract {
    @TempDir
    Path folder;

    @Test
    void aLaggingStandbyIsPromoted() throws Exception {
        try (Postgres primary = new Postgres(folder);
                Relay link = new Relay(primary.port());
                Postgres standby = primary.standby(link.port())) {
            survives(primary.urlWith(standby), Check.UNTIL_SETTLED, () -> lag(primary, link, standby));
        }
    }

    @Test
    void aNewcomerThatIsPinnedToAForgottenIdWaitsForItsHolder() throws Exception {
        try (Postgres primary = new Postgres(folder);
                Relay link = new Relay(primary.port());
                Postgres standby = primary.standby(link.port());
                Fleet fleet = new Fleet()) {
            String url = primary.urlWith(standby);
            prepare(boxAt(url).lease(Duration.ofSeconds(12)));
            Runnable failOver = lag(primary, link, standby);
            Mintmark holder = fleet.open(1, () -> boxAt(url).lease(Duration.ofSeconds(12)))
                    .get(0);
            int nodeId = holder.status().nodeIds().get(0);
            failOver.run();

            try (Mintmark pinned =
                    boxAt(url).lease(Duration.ofSeconds(12)).nodeId(nodeId).start()) {
                Await.until(
                        "it has found the holder",
                        () -> pinned.status()
                                .refusal()
                                .detail()
                                .contains(holder.status().holder()));
                assertThat(pinned.status().mintUntil()).isNull();
            }
            assertThat(fleet.refusals()).isEmpty();
            assertThat(Fleet.alarms(holder, Alarm.Kind.RECORD_WENT_BACKWARDS)).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource({"postgresql,UNTIL_SETTLED", "mariadb,UNTIL_RENEWED", "mysql,UNTIL_RENEWED"})
    void aDumpIsRestored(String kind, Check check) throws Exception {
        try (SqlServer database = start(kind)) {
            survives(database.jdbcUrl(), check, database::dump);
        }
    }

    /** In MariaDB, with its binary log on and not synced, a power cut loses confirmed writes in the same way. */
    @ParameterizedTest
    @CsvSource({"postgresql,UNTIL_SETTLED", "mariadb,UNTIL_RENEWED", "mysql,UNTIL_RENEWED"})
    void theDataFolderIsPutBack(String kind, Check check) throws Exception {
        try (SqlServer database = start(kind)) {
            survives(database.jdbcUrl(), check, database::copyFolder);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql,UNTIL_RENEWED,DROP SCHEMA public CASCADE; CREATE SCHEMA public",
        "postgresql,UNTIL_RENEWED,TRUNCATE mintmark_registry",
        "mariadb,UNTIL_RENEWED,DROP TABLE mintmark_registry",
        "postgresql,WITHOUT_AN_ERA,DELETE FROM mintmark_registry WHERE name LIKE 'node-%'"
    })
    void rowsAreDeleted(String kind, Check check, String statement) throws Exception {
        try (SqlServer database = start(kind)) {
            survives(database.jdbcUrl(), check, () -> () -> database.sql(statement));
        }
    }

    @Test
    void aWipeInAWidenedFleetStopsNobody() throws Exception {
        try (Postgres database = new Postgres(folder);
                Fleet fleet = new Fleet()) {
            String url = database.jdbcUrl();
            prepare(boxAt(url));
            Mintmark older = fleet.open(1, () -> boxAt(url)).get(0);
            prepare(boxAt(url).datacenter(1).lease(Duration.ofMinutes(2)));
            List<Mintmark> wide = fleet.open(30, () -> boxAt(url).datacenter(1).lease(Duration.ofMinutes(2)));

            database.sql("TRUNCATE mintmark_registry");
            Mintmark newcomer = fleet.open(1, () -> boxAt(url).create(true)).get(0);
            Fleet.awaitRenewals(wide);
            fleet.open(25, () -> boxAt(url).datacenter(1).lease(Duration.ofMinutes(2)));
            Fleet.awaitRenewals(List.of(older, newcomer));

            assertThat(fleet.sharedMillis()).isZero();
            assertThat(fleet.refusals()).isEmpty();
            assertThat(newcomer.status().registryId()).isEqualTo(older.status().registryId());
        }
    }

    @Test
    void aRestoreOfTheRowsAloneChangesTheEraAndATableWithoutItsKeyTakesNoClaim() throws IOException, StoreException {
        try (Postgres database = new Postgres(folder);
                Store store = RegistryServer.storeAt(database.jdbcUrl())) {
            String era = store.era("");
            Runnable restore = database.dump("--data-only");
            database.sql("VACUUM (FULL, FREEZE) mintmark_registry");
            assertThat(store.era(era)).isEqualTo(era);
            database.sql("DELETE FROM mintmark_registry");
            restore.run();
            assertThat(store.era(era)).isNotEqualTo(era);

            // A restore adds the keys last.
            database.sql("ALTER TABLE mintmark_registry DROP CONSTRAINT mintmark_registry_pkey");
            assertThatThrownBy(() -> store.compareAndSet("node-1", null, "a"))
                    .isInstanceOfSatisfying(
                            StoreException.class,
                            e -> assertThat(e.isPermanent()).isFalse())
                    .hasMessageContaining("no primary key");
        }
    }

    private SqlServer start(String kind) throws IOException {
        return switch (kind) {
            case "postgresql" -> new Postgres(folder);
            case "mariadb" -> MySql.mariaDb(folder);
            default -> MySql.oracle(folder);
        };
    }

    /** Cuts the standby off once it has caught up. The result fails over to it. */
    private static Runnable lag(Postgres primary, Relay link, Postgres standby) {
        String caughtUp = "SELECT pg_last_wal_replay_lsn() >= '"
                + primary.sql("SELECT pg_current_wal_lsn()").get(0) + "'";
        Await.until("the standby has caught up", () -> standby.sql(caughtUp).contains("t"));
        link.cut();
        return () -> {
            primary.kill();
            standby.sql("SELECT pg_promote()");
        };
    }
}
