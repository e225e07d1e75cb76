package io.mintmark.system;

import io.mintmark.testkit.Child;
import io.mintmark.testkit.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Other people's clients. Each method finds its program, or skips the test. */
final class Tools {
    private Tools() {}

    static String redisCli() {
        return Programs.find("redis-cli", "apt-get install redis-tools");
    }

    static String curl() {
        return Programs.find("curl", "apt-get install curl");
    }

    static String grpcurl() {
        return Programs.find("grpcurl", "micromamba install -c conda-forge grpcurl");
    }

    static String shellWithClients() {
        curl();
        grpcurl();
        redisCli();
        return "sh";
    }

    static String nodeWithClients(Path folder) {
        return able(
                folder,
                Programs.find("node", "apt-get install nodejs"),
                "-e",
                "['ioredis', '@grpc/grpc-js', '@grpc/proto-loader', '@valkey/valkey-glide'].forEach(m => require.resolve(m))",
                "npm install -g ioredis @grpc/grpc-js @grpc/proto-loader @valkey/valkey-glide"
                        + " && export NODE_PATH=$(npm root -g)");
    }

    /** Debian's own Python, which is the one that sees Debian's packages. */
    static String pythonWithRedis(Path folder) {
        return able(folder, "/usr/bin/python3", "-c", "import redis", "apt-get install python3-redis");
    }

    static List<Long> idsIn(String output) {
        return Pattern.compile("\\b\\d{19}\\b")
                .matcher(output)
                .results()
                .map(id -> Long.valueOf(id.group()))
                .toList();
    }

    private static String able(Path folder, String program, String flag, String probe, String howToInstall) {
        if (!Files.isExecutable(Path.of(program))
                || Child.start(folder, List.of(program, flag, probe), Map.of()).exitStatus() != 0) {
            throw Programs.missing("the library for " + probe, howToInstall);
        }
        return program;
    }
}
