package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Layout;
import io.mintmark.testkit.MySql;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.SqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the page on backfills with the real clients. The servers run in UTC+8, and also hold the registry. */
class BackfillManualIT {
    private static final String LATECOMER =
            "INSERT INTO customers (id, name, created_at) VALUES (9, 'late', '2020-01-01')";

    @TempDir
    Path folder;

    @Test
    void postgres() throws IOException {
        try (Postgres database = new Postgres(folder)) {
            database.sql(
                    "CREATE TABLE customers (id serial PRIMARY KEY, name text, created_at timestamptz)",
                    "CREATE TABLE orders (item text, customer_id int REFERENCES customers)");
            String login = "psql() { " + Postgres.program("psql") + " -X -h 127.0.0.1 -U root -d postgres -p "
                    + database.port() + " \"$@\"; }\n";
            follow("PostgreSQL", database, login, () -> {});
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mySql(boolean oracle) throws IOException {
        try (MySql database = oracle ? MySql.oracle(folder) : MySql.mariaDb(folder)) {
            String foreignKey =
                    "ALTER TABLE orders ADD CONSTRAINT orders_customer FOREIGN KEY (customer_id) REFERENCES customers (id)";
            database.sql(
                    "CREATE TABLE customers (id INT AUTO_INCREMENT PRIMARY KEY, name TEXT, created_at TIMESTAMP(6) NULL)",
                    "CREATE TABLE orders (item TEXT, customer_id INT)",
                    foreignKey);
            String login = "mysql() { " + Programs.find("mysql", "apt-get install mariadb-client")
                    + " --no-defaults -h 127.0.0.1 -u root -P " + database.port() + " \"$@\"; }\n";
            follow("MySQL", database, login, () -> database.sql("DROP TABLE customer_ids", foreignKey));
        }
    }

    private void follow(String section, SqlServer database, String login, Runnable afterFailure) throws IOException {
        database.sql(
                database instanceof Postgres ? "SET TIME ZONE 'UTC'" : "SET time_zone = '+00:00'",
                "INSERT INTO customers (name, created_at) VALUES ('ann', '2021-06-01 10:00:00.123456'),"
                        + " ('bo', '2019-05-01 00:00:00'), ('cy', '2019-05-01 00:00:00')",
                "INSERT INTO orders VALUES ('pen', 1), ('ink', 3), ('cup', 3), ('gift', NULL)");
        Manual page = Manual.page("backfill");
        List<String> steps = page.section(section).blocks("sh");
        Map<String, String> variables =
                Map.of("REGISTRY", database.url(database.port(), "registry"), "MINTMARK_ASSUME_NEW", "true");
        Shell.run(folder, page.section("From auto-increment").blocks("sh").get(0) + login + steps.get(0), variables);

        database.sql(LATECOMER);
        assertThatThrownBy(() -> Shell.run(folder, login + steps.get(1), variables))
                .hasMessageFindingMatch("not-null|cannot be null");
        assertThat(database.sql("SELECT id FROM customers ORDER BY id")).containsExactly("1", "2", "3", "9");
        database.sql("DELETE FROM customers WHERE id = 9");
        afterFailure.run();

        Shell.run(folder, login + steps.get(1), variables);
        assertThat(database.sql("SELECT name FROM customers ORDER BY id")).containsExactly("bo", "cy", "ann");
        assertThat(database.sql("SELECT id FROM customers ORDER BY id"))
                .map(id -> Layout.DEFAULT.decode(Long.parseLong(id)).time().toString())
                .containsExactly("2019-05-01T00:00:00Z", "2019-05-01T00:00:00Z", "2021-06-01T10:00:00.123Z");
        assertThat(database.sql("SELECT name FROM orders LEFT JOIN customers ON id = customer_id ORDER BY item"))
                .containsExactly("cy", null, "cy", "ann");
        assertThatThrownBy(() -> database.sql("INSERT INTO orders VALUES ('old key', 1)"))
                .hasMessageContaining("foreign key");
        assertThatThrownBy(() -> database.sql("INSERT INTO customers (name) VALUES ('no key')"))
                .hasMessageFindingMatch("not-null|default value");
    }
}
