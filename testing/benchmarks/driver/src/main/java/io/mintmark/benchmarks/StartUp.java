package io.mintmark.benchmarks;

import io.mintmark.testkit.Await;
import io.mintmark.testkit.Http;
import java.nio.file.Path;
import java.util.function.Supplier;

/** From the command to the first ID, and the second that follows. */
final class StartUp {
    private StartUp() {}

    static void run(Scoreboard board, Servers servers) throws Exception {
        board.play(1, () -> {
            time("Mintmark", servers::launch, board, servers.folder);
            time("Spring Boot", servers::standIn, board, servers.folder);
        });
        board.atMost(
                1.0 / 3,
                "time to the first ID ÷ Spring Boot's",
                board.ratio("Mintmark, to the first ID", "Spring Boot, to the first ID"));
        board.compare("Mintmark, first second", "Spring Boot, first second");
    }

    private static void time(String name, Supplier<Servers.Server> start, Scoreboard board, Path folder) {
        long startNanos = System.nanoTime();
        Servers.Server server = start.get();
        Await.until(name + " serves", () -> Http.get(server.url("/v1/id")).status() == 200);
        board.score(name + ", to the first ID", Load.secondsSince(startNanos), "s");
        board.score(name + ", first second", new Load(folder, 1).http(server.url("/v1/id"), Load.CONNECTIONS));
        server.process().close();
    }
}
