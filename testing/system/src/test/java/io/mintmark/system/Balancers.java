package io.mintmark.system;

import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Programs;
import io.mintmark.testkit.Project;
import io.mintmark.testkit.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** HAProxy and nginx before two boxes, from the files under {@code deploy}, and a balancer that checks nothing. */
final class Balancers implements AutoCloseable {
    final int haproxyHttp = Ports.free();
    final int haproxyRedis = Ports.free();
    final int nginx = Ports.free();
    // These keep a connection on its box, as a Kubernetes Service does.
    final int plainHttp = Ports.free();
    final int plainRedis = Ports.free();
    private final List<Child> processes;

    /** For boxes without TLS, {@code ca} is null. */
    Balancers(Path folder, FullBox a, FullBox b, Path ca) throws IOException {
        String haproxy = Programs.find("haproxy", "apt-get install haproxy");
        String nginxProgram = Programs.find("nginx", "apt-get install nginx-light");
        Files.writeString(
                folder.resolve("haproxy.cfg"),
                read("haproxy.cfg", a, b, ca)
                                .replace(":8410", ":" + haproxyHttp)
                                .replace(":8412", ":" + haproxyRedis)
                        + "defaults\nretries 3\noption redispatch 1\ntimeout connect 1s\ntimeout client 1h\ntimeout server 1h\n"
                        + plain(plainHttp, a.http().port(), b.http().port())
                        + plain(plainRedis, a.respPort(), b.respPort()));
        Files.writeString(
                folder.resolve("nginx.conf"),
                "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; "
                        + "client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;\n"
                        + read("nginx.conf", a, b, ca).replace(":8410", ":" + nginx) + "}");
        processes = List.of(
                Child.start(folder, List.of(haproxy, "-db", "-f", "haproxy.cfg"), Map.of()),
                Child.start(
                        folder,
                        List.of(nginxProgram, "-p", folder + "/", "-e", "stderr", "-c", "nginx.conf"),
                        Map.of()));
        for (int port : List.of(nginx, plainRedis)) {
            Await.until("the balancers listen", () -> listens(port));
        }
    }

    @Override
    public void close() {
        processes.forEach(Child::close);
    }

    private boolean listens(int port) {
        processes.stream().filter(process -> !process.isAlive()).forEach(dead -> {
            throw new AssertionError(dead.output());
        });
        try {
            new Wire(port).close();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    private static String plain(int port, int a, int b) {
        return "listen plain%d\nbind 127.0.0.1:%d\nserver a 127.0.0.1:%d\nserver b 127.0.0.1:%d\n"
                .formatted(port, port, a, b);
    }

    private static String read(String file, FullBox a, FullBox b, Path ca) throws IOException {
        String text = place(place(Files.readString(Project.file("deploy/failover/" + file)), "box-a", a), "box-b", b);
        return ca == null
                ? text
                : text.replaceAll("# (default-server|proxy_ssl)", "$1")
                        .replace("http://", "https://")
                        .replace("ids.example.com", SelfSigned.HOST)
                        .replace("/etc/mintmark/ca.crt", ca.toString());
    }

    /** Both boxes are on one machine, so each has ports of its own. */
    private static String place(String text, String name, FullBox box) {
        String checked = text.contains("check port") ? " port " + box.http().port() : "";
        return text.replace(name + ":7410", "127.0.0.1:" + box.http().port() + checked)
                .replace(name + ":7412", "127.0.0.1:" + box.respPort() + checked);
    }
}
