package io.mintmark.benchmarks;

import static io.mintmark.benchmarks.Load.CONNECTIONS;
import static io.mintmark.benchmarks.Scoreboard.LANE;

import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Postgres;
import java.time.Duration;

/** A box beside nginx, the Spring Boot stand-in, Redis and PostgreSQL. */
final class OverTheNetwork {
    private static final int BULK = 1000;
    private static final int SLOW_WARM_UP_SECONDS = 50;

    private OverTheNetwork() {}

    static void run(Scoreboard board, Servers servers, Load load) throws Exception {
        Servers.Server standIn = servers.standIn();
        Servers.Box box = servers.box();
        Servers.Box wide = servers.box("--lanes=8");
        Servers.Server nginx = servers.nginx(null);
        Servers.Server redis = servers.redis();
        Postgres postgres = servers.postgres();
        postgres.sql("CREATE SEQUENCE ids");
        standIn.process().awaitOutput("Started StandIn");
        MintmarkClient.Builder clients =
                MintmarkClient.builder().servers(box.http().url(""));
        try (GrpcLoad grpc = new GrpcLoad(box.grpcPort());
                MintmarkClient plain = clients.build();
                MintmarkClient prefetching =
                        clients.prefetch(10_000, Duration.ofSeconds(1)).build()) {
            Load warmUp = new Load(servers.folder, SLOW_WARM_UP_SECONDS);
            warmUp.http(standIn.url("/v1/id"), CONNECTIONS);
            warmUp.inThisProcess(grpc::singles);
            board.play(3, () -> {
                board.score("nginx", load.http(nginx.url("/"), CONNECTIONS));
                board.score("HTTP", load.http(box.http().url("/v1/id"), CONNECTIONS));
                board.score("Spring Boot", load.http(standIn.url("/v1/id"), CONNECTIONS));
                board.score("gRPC", load.inThisProcess(grpc::singles) / 1e3, "thousand/s");
                board.score("INCR", load.resp(redis.port(), CONNECTIONS, 1, 80_000, "INCR", "ids"));
                board.score("NEXTID", load.resp(box.respPort(), CONNECTIONS, 1, 80_000, "NEXTID"));
                board.score("INCR by 16", load.resp(redis.port(), CONNECTIONS, 16, 1_000_000, "INCR", "ids"));
                board.score("NEXTID by 16", load.resp(box.respPort(), CONNECTIONS, 16, 1_000_000, "NEXTID"));
                board.score(
                        "NEXTIDS",
                        load.resp(box.respPort(), CONNECTIONS, 1, 4000, "NEXTIDS", "" + BULK)
                                .millionIds(BULK),
                        "million/s");
                board.score(
                        "NEXTIDS, 8 lanes",
                        load.resp(wide.respPort(), CONNECTIONS, 1, 15_000, "NEXTIDS", "" + BULK)
                                .millionIds(BULK),
                        "million/s");
                board.score(
                        "HTTP batches",
                        load.http(box.http().url("/v1/ids?count=" + BULK), CONNECTIONS)
                                .millionIds(BULK),
                        "million/s");
                board.score(
                        "HTTP batches, 8 lanes",
                        load.http(wide.http().url("/v1/ids?count=" + BULK), CONNECTIONS)
                                .millionIds(BULK),
                        "million/s");
                board.score("gRPC stream", load.inThisProcess(grpc::stream) / 1e6, "million/s");
                board.score("nextval", load.nextval(postgres) / 1e3, "thousand/s");
                board.score("client, 64 threads", load.calls(plain::nextId, 64, Thread::new) / 1e3, "thousand/s");
                board.score("client, prefetch", load.calls(prefetching::nextId, 1, Thread::new) / 1e6, "million/s");
                board.score("the box's memory", box.http().residentMegabytes(), "MB");
                board.score("Spring Boot's memory", standIn.residentMegabytes(), "MB");
            });
        }
        judge(board);
    }

    private static void judge(Scoreboard board) {
        board.atLeast(0.85, "HTTP ÷ nginx with a fixed reply", board.ratio("HTTP", "nginx"));
        board.atLeast(4, "HTTP ÷ Spring Boot", board.ratio("HTTP", "Spring Boot"));
        board.compare("nginx", "Spring Boot");
        board.atMost(1.0 / 3, "HTTP's p99 ÷ Spring Boot's", board.ratio("HTTP, p99", "Spring Boot, p99"));
        board.atLeast(
                0.95,
                "HTTP batches, 1 lane ÷ the cap",
                board.get("HTTP batches").over(LANE));
        board.atLeast(15, "HTTP batches, 8 lanes, million IDs/s", board.get("HTTP batches, 8 lanes"));
        board.atLeast(0.9, "NEXTID ÷ Redis INCR", board.ratio("NEXTID", "INCR"));
        board.atLeast(0.9, "NEXTID ÷ Redis INCR, both pipelined by 16", board.ratio("NEXTID by 16", "INCR by 16"));
        Spread millionIncr = board.get("INCR by 16").over(1e3);
        board.atLeast(
                3,
                "NEXTIDS, 1 lane ÷ pipelined INCR, in IDs",
                board.get("NEXTIDS").over(millionIncr));
        board.atLeast(
                3,
                "NEXTIDS, 8 lanes ÷ pipelined INCR, in IDs",
                board.get("NEXTIDS, 8 lanes").over(millionIncr));
        board.atLeast(1.8, "gRPC, one ID ÷ Spring Boot's HTTP", board.ratio("gRPC", "Spring Boot"));
        board.atLeast(
                0.95, "gRPC stream, 1 lane ÷ the cap", board.get("gRPC stream").over(LANE));
        board.atLeast(3, "client, 64 threads ÷ PostgreSQL nextval", board.ratio("client, 64 threads", "nextval"));
        board.atLeast(
                0.9,
                "client with prefetch, 1 lane ÷ the cap",
                board.get("client, prefetch").over(LANE));
        board.atMost(170, "the box's memory under load, MB", board.get("the box's memory"));
    }
}
