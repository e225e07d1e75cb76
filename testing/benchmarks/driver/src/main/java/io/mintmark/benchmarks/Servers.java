package io.mintmark.benchmarks;

import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Postgres;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.SelfSigned;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Starts boxes and their peers on loopback, and ends them all when it is closed. */
final class Servers implements AutoCloseable {
    static final String LAUNCHER =
            Path.of("cli/target/bin/mintmark").toAbsolutePath().toString();

    /** A server's process and its first port. */
    record Server(Child process, int port) {
        String url(String path) {
            return "http://127.0.0.1:" + port + path;
        }

        double cpuSeconds() {
            return process.handle().info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
        }

        double residentMegabytes() throws IOException {
            return status("VmRSS") / 1024;
        }

        double status(String field) throws IOException {
            return Load.number(field + ":\\s+(\\d+)", Files.readString(proc("status")));
        }

        Path proc(String name) {
            return Path.of("/proc", "" + process.handle().pid(), name);
        }
    }

    /** A box with all three listeners. */
    record Box(Server http, int grpcPort, int respPort) {}

    final Path folder;
    private final List<Runnable> closers = new ArrayList<>();

    Servers(Path folder) {
        this.folder = folder;
    }

    /** Returns once it is ready. */
    Box box(String... options) {
        int grpcPort = Ports.free();
        int respPort = Ports.free();
        Server http = launch(Stream.concat(
                        Stream.of(options),
                        Stream.of("--grpc-listen=127.0.0.1:" + grpcPort, "--resp-listen=127.0.0.1:" + respPort))
                .toArray(String[]::new));
        http.process.awaitOutput("ready on");
        return new Box(http, grpcPort, respPort);
    }

    /** Starts a box with HTTP alone, on a file registry of its own unless an option names another. */
    Server launch(String... options) {
        int port = Ports.free();
        List<String> command = new ArrayList<>(List.of(LAUNCHER, "serve", "--listen=127.0.0.1:" + port));
        command.addAll(List.of(options));
        return new Server(start(command, Map.of("MINTMARK_REGISTRY", "file:registry-" + port)), port);
    }

    Server standIn() {
        int port = Ports.free();
        return new Server(
                application(
                        "stand-in",
                        "io.mintmark.standin.StandIn",
                        "--server.address=127.0.0.1",
                        "--server.port=" + port),
                port);
    }

    /** Starts one of the other benchmark modules with the JVM's default settings. */
    Child application(String module, String mainClass, String... arguments) {
        Path target = Path.of("testing/benchmarks", module, "target").toAbsolutePath();
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                target + "/classes:" + target + "/lib/*",
                mainClass));
        command.addAll(List.of(arguments));
        return start(command, Map.of());
    }

    /** One worker with a fixed reply of a box's size: the most that HTTP does on this machine. */
    Server nginx(@Nullable SelfSigned tls) throws IOException {
        int port = Ports.free();
        String listen = tls == null
                ? ""
                : " ssl; ssl_protocols TLSv1.3; ssl_certificate " + tls.cert() + "; ssl_certificate_key " + tls.key();
        Path settings =
                Files.writeString(folder.resolve("nginx-" + port + ".conf"), """
                daemon off;
                pid %s/nginx-%d.pid;
                events { worker_connections 2048; }
                http {
                    access_log off;
                    keepalive_requests 100000000;
                    server {
                        listen 127.0.0.1:%d%s;
                        default_type application/json;
                        add_header Cache-Control no-store;
                        return 200 '{"id":"2138787284382666759"}\\n';
                    }
                }
                """.formatted(folder, port, port, listen));
        return listening(
                port, Programs.find("nginx", "apt-get install nginx-light"), "-e", "stderr", "-c", settings.toString());
    }

    Server redis() {
        int port = Ports.free();
        return listening(
                port,
                Programs.find("redis-server", "apt-get install redis-server"),
                "--bind",
                "127.0.0.1",
                "--port",
                "" + port,
                "--save",
                "");
    }

    Postgres postgres(String... settings) throws IOException {
        Postgres database = new Postgres(folder, settings);
        closers.add(database::close);
        return database;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }

    private Server listening(int port, String... command) {
        Child process = start(List.of(command), Map.of());
        Await.until(command[0] + " listens", () -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return socket.isConnected();
            } catch (IOException notYet) {
                return false;
            }
        });
        return new Server(process, port);
    }

    private Child start(List<String> command, Map<String, String> environment) {
        Child process = Child.start(folder, command, environment);
        closers.add(process::close);
        return process;
    }
}
