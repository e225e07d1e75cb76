package io.mintmark.testkit;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A real MySQL or MariaDB, each with its own driver. The administrator, {@code root}, needs no password. */
public final class MySql extends SqlServer {
    private final String program;
    private final String scheme;
    private final Path data;

    private MySql(Path folder, String program, String scheme) {
        super(folder);
        this.program = program;
        this.scheme = scheme;
        this.data = folder.resolve(scheme + "-" + port());
    }

    public static MySql mariaDb(Path folder) {
        String install = "apt-get install mariadb-server";
        MySql server = new MySql(folder, Programs.find("mariadbd", install), "mariadb");
        Child.run(
                folder,
                Programs.find("mariadb-install-db", install),
                "--no-defaults",
                "--datadir=" + server.data,
                "--auth-root-authentication-method=normal",
                "--skip-test-db");
        server.restart();
        return server;
    }

    /** Debian's {@code mysqld} is MariaDB's, so this one must come before it on the path. */
    public static MySql oracle(Path folder) {
        String install = "micromamba create -p DIR -c conda-forge mysql-server, and put DIR/bin first on the path";
        MySql server = new MySql(folder, Programs.find("mysqld", install), "mysql");
        if (Child.run(folder, server.program, "--version").contains("MariaDB")) {
            throw Programs.missing("MySQL", install);
        }
        Child.run(folder, server.program, "--no-defaults", "--initialize-insecure", "--datadir=" + server.data);
        server.restart();
        return server;
    }

    @Override
    public String jdbcUrl(int port, String user) {
        return "jdbc:" + scheme + "://127.0.0.1:" + port + "/shop?user=" + user
                + (user.equals("root") ? "&createDatabaseIfNotExist=true" : "")
                + (scheme.equals("mariadb") ? "&sslMode=disable" : "");
    }

    @Override
    public Runnable dump() {
        String login = " --no-defaults -h 127.0.0.1 -u root -P " + port();
        Child.run(folder, "sh", "-c", "mariadb-dump" + login + " shop > dump.sql");
        Await.sleep(Duration.ofSeconds(1)); // A table's time of creation is in whole seconds.
        return () -> Child.run(folder, "sh", "-c", "mariadb" + login + " shop < dump.sql");
    }

    @Override
    public Runnable copyFolder() {
        Await.sleep(Duration.ofSeconds(1)); // So is the time of the server's start.
        return super.copyFolder();
    }

    @Override
    Path data() {
        return data;
    }

    @Override
    List<String> command() {
        return List.of(
                program,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + data,
                "--socket=mysql.sock",
                "--bind-address=127.0.0.1",
                "--port=" + port(),
                "--loose-mysqlx=OFF",
                "--log-bin=binlog",
                "--default-time-zone=+08:00");
    }
}
