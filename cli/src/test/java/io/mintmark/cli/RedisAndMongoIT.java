package io.mintmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.MongoDb;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Redis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisAndMongoIT {
    @TempDir
    Path folder;

    @Test
    void aRegistryMovesBetweenThemAndDoctorChecksEach() {
        try (Redis redis = new Redis(folder, Redis.DURABLE);
                MongoDb mongo = MongoDb.single(folder)) {
            succeed("init", "--registry", redis.url("a"), "--datacenter", "0", "--assume-new");
            move(redis.url("a"), mongo.url("a"));
            succeed("init", "--registry", mongo.url("b"), "--datacenter", "0", "--assume-new");
            move(mongo.url("b"), redis.url("b"));

            redis.cli("CONFIG", "SET", "appendfsync", "everysec");
            Run doctor = Run.of("doctor", "--registry", redis.url("b"));
            assertThat(doctor.status()).isOne();
            assertThat(doctor.out()).contains("FAIL  durability", "appendfsync always");
        }
    }

    @Test
    void aBoxsOwnPortIsNoRegistry() throws IOException {
        String address = "127.0.0.1:" + Ports.free();
        String token = "0123456789abcdef0123456789abcdef";
        String tokenFile = Files.writeString(folder.resolve("token"), token).toString();
        try (BoxProcess box = BoxProcess.start(
                folder, "--registry", "file:ids", "--resp-listen", address, "--token-file", tokenFile)) {
            box.ready();
            for (String login : new String[] {"", ":wrong@", ":" + token + "@"}) {
                assertThat(Run.of("next", "--registry", "redis://" + login + address, "--datacenter", "0")
                                .err())
                        .contains("the Redis-protocol port of a Mintmark box");
            }
        }
    }

    private static void move(String from, String to) {
        long before = next(from);
        succeed("move", "--registry", from, "--to", to);
        succeed("move", "--registry", from, "--to", to, "--finish");

        assertThat(succeed("doctor", "--registry", to)).contains("ok    era", "ok    durability");
        assertThat(next(to)).isGreaterThan(before);
        assertThat(Run.of("next", "--registry", from, "--datacenter", "0").status())
                .isOne();
    }

    private static long next(String url) {
        return Long.parseLong(
                succeed("next", "--registry", url, "--datacenter", "0").strip());
    }

    private static String succeed(String... arguments) {
        Run run = Run.of(arguments);
        assertThat(run.status()).as("%s", run).isZero();
        return run.out();
    }
}
