package io.mintmark.benchmarks;

import static io.mintmark.benchmarks.Load.CONNECTIONS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.mintmark.testkit.SelfSigned;
import java.nio.file.Files;
import java.util.List;

/** Loads that have no target: odd counts, few and many connections, TLS, a narrow layout, and none at all. */
final class Untuned {
    private static final String TOKEN = "bench-token";
    private static final int IDLE_SECONDS = 20;

    private Untuned() {}

    static void run(Scoreboard board, Servers servers, Load load) throws Exception {
        SelfSigned tls = SelfSigned.make(servers.folder, "bench");
        Files.writeString(servers.folder.resolve("token"), TOKEN);
        Servers.Box box = servers.box();
        Servers.Box narrow = servers.box("--layout=js-safe");
        Servers.Box secure = servers.box("--token-file=token", "--tls-cert=" + tls.cert(), "--tls-key=" + tls.key());
        Servers.Server nginx = servers.nginx(null);
        Servers.Server secureNginx = servers.nginx(tls);
        Servers.Server redis = servers.redis();
        board.play(3, () -> {
            for (int count : List.of(1, 7, 333, 10_000)) {
                bulk("HTTP, count " + count, box, count, board, load);
                int expected = Math.min(60_000, 4_000_000 / count);
                board.score(
                        "NEXTIDS " + count,
                        load.resp(box.respPort(), CONNECTIONS, 1, expected, "NEXTIDS", "" + count)
                                .millionIds(count),
                        "million IDs/s");
            }
            for (int connections : List.of(1, 500)) {
                int expected = connections == 1 ? 20_000 : 80_000;
                board.score(on("nginx", connections), load.http(nginx.url("/"), connections));
                board.score(on("HTTP", connections), load.http(box.http().url("/v1/id"), connections));
                board.score(on("INCR", connections), load.resp(redis.port(), connections, 1, expected, "INCR", "ids"));
                board.score(on("NEXTID", connections), load.resp(box.respPort(), connections, 1, expected, "NEXTID"));
            }
            board.score("nginx, TLS", load.http(secureNginx.url("/").replace("http:", "https:"), CONNECTIONS));
            board.score(
                    "HTTP, TLS and a token",
                    load.http(
                            secure.http().url("/v1/id").replace("http:", "https:"),
                            CONNECTIONS,
                            "Authorization: Bearer " + TOKEN));
            board.score("js-safe, one ID", load.http(narrow.http().url("/v1/id"), CONNECTIONS));
            bulk("js-safe, count 333", narrow, 333, board, load);
        });
        for (int connections : List.of(1, 500)) {
            board.compare(on("HTTP", connections), on("nginx", connections));
            board.compare(on("NEXTID", connections), on("INCR", connections));
        }
        board.compare("HTTP, TLS and a token", "nginx, TLS");

        double before = box.http().cpuSeconds();
        SECONDS.sleep(IDLE_SECONDS);
        board.score("an idle box", 100 * (box.http().cpuSeconds() - before) / IDLE_SECONDS, "% of a core");
    }

    private static void bulk(String name, Servers.Box box, int count, Scoreboard board, Load load) {
        double before = box.http().cpuSeconds();
        board.score(
                name,
                load.http(box.http().url("/v1/ids?count=" + count), CONNECTIONS).millionIds(count),
                "million IDs/s");
        board.score(name + ", the box's CPU", 100 * (box.http().cpuSeconds() - before) / load.seconds(), "% of a core");
    }

    private static String on(String name, int connections) {
        return name + ", " + connections + (connections == 1 ? " connection" : " connections");
    }
}
