package io.mintmark.testkit;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real PostgreSQL. Its administrator, {@code root}, needs no password; every other user needs one. */
public final class Postgres extends SqlServer {
    private static final String INSTALL = "apt-get install postgresql";

    private final Path data;
    private final List<String> settings;

    /** Starts it in a folder that others may enter, with settings given as {@code name=value}. */
    public Postgres(Path folder, String... settings) throws IOException {
        this(folder, List.of(settings));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        run("initdb", "--no-sync", "-U", "root", "-E", "UTF8", "--locale=C", data.toString());
        Files.writeString(
                data.resolve("pg_hba.conf"),
                "host all,replication root 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
        restart();
    }

    private Postgres(Path folder, List<String> settings) {
        super(folder);
        this.data = folder.resolve("postgres-" + port());
        this.settings = settings;
    }

    /** Starts an asynchronous standby, which reaches this server through the given port. */
    public Postgres standby(int primaryPort) {
        Postgres standby = new Postgres(folder, settings);
        run("pg_basebackup", "-d", address(primaryPort), "-D", standby.data.toString(), "-R", "-N", "-c", "fast");
        standby.restart();
        return standby;
    }

    /** Starts PgBouncer on the port. It shares one connection among its clients, a transaction at a time. */
    public Child pgBouncer(int port) throws IOException {
        Files.writeString(folder.resolve("users.txt"), "\"root\" \"\"\n");
        Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                postgres = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = trust
                auth_file = users.txt
                pool_mode = transaction
                default_pool_size = 1
                """.formatted(port(), port));
        Programs.find("pgbouncer", "apt-get install pgbouncer");
        Child bouncer = Child.start(folder, unprivileged("pgbouncer", "pgbouncer.ini"), Map.of());
        bouncer.awaitOutput("process up");
        return bouncer;
    }

    /** Turns TLS on, and from now on lets the user in by this client certificate alone. */
    public void requireCertificate(String user, Path cert) throws IOException {
        SelfSigned own = SelfSigned.make(folder, "server");
        for (Path file : List.of(
                Files.writeString(data.resolve("server.crt"), Files.readString(own.cert())),
                Files.writeString(data.resolve("server.key"), Files.readString(own.key())),
                Files.writeString(data.resolve("clients.crt"), Files.readString(cert)))) {
            Files.setOwner(file, Files.getOwner(data));
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
        Files.writeString(
                data.resolve("pg_hba.conf"),
                "host all root 127.0.0.1/32 trust\nhostssl all " + user + " 127.0.0.1/32 cert\n");
        sql("ALTER SYSTEM SET ssl = on", "ALTER SYSTEM SET ssl_ca_file = 'clients.crt'");
        kill();
        restart();
    }

    /** The URL of whichever of the two servers is the primary. */
    public String urlWith(Postgres standby) {
        return jdbcUrl()
                .replace(
                        "/postgres?",
                        ",127.0.0.1:" + standby.port() + "/postgres?targetServerType=primary&hostRecheckSeconds=0&");
    }

    @Override
    public Runnable dump() {
        return dump("--clean");
    }

    /** The result restores the dump with this option of {@code pg_restore}. */
    public Runnable dump(String restoreOption) {
        run("pg_dump", "-d", address(port()), "-Fc", "-f", "dump");
        return () -> run("pg_restore", "-d", address(port()), restoreOption, "dump");
    }

    /** Debian keeps the server's programs off the path. */
    public static String program(String name) {
        File[] versions = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        return Stream.of(versions)
                .map(version -> version + "/bin/" + name)
                .filter(path -> new File(path).canExecute())
                .findFirst()
                .orElseGet(() -> Programs.find(name, INSTALL));
    }

    @Override
    public String jdbcUrl(int port, String user) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=" + user;
    }

    /** Starts it again as a standby that has no primary. */
    public void demote() throws IOException {
        kill();
        Files.createFile(data.resolve("standby.signal"));
        restart();
    }

    @Override
    List<String> command() {
        List<String> command =
                unprivileged("postgres", "-D", data.toString(), "-h", "127.0.0.1", "-p", "" + port(), "-k", "");
        // The time zone shows up a clock that is read as local time. The default shared memory would outlive a kill.
        Stream.concat(Stream.of("timezone=Asia/Shanghai", "dynamic_shared_memory_type=mmap"), settings.stream())
                .forEach(setting -> command.add("--" + setting));
        return command;
    }

    @Override
    Path data() {
        return data;
    }

    private static String address(int port) {
        return "postgresql://root@127.0.0.1:" + port + "/postgres";
    }

    private void run(String program, String... arguments) {
        Child.run(folder, unprivileged(program, arguments).toArray(String[]::new));
    }

    /** PostgreSQL refuses to run as root. */
    private static List<String> unprivileged(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
        }
        command.add(program(program));
        command.addAll(List.of(arguments));
        return command;
    }
}
