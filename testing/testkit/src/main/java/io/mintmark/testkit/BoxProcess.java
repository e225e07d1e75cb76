package io.mintmark.testkit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code mintmark serve} in a JVM of its own, from this JVM's class path. */
public record BoxProcess(Child process, int port) implements AutoCloseable {
    public static BoxProcess start(Path folder, String... options) {
        return start(folder, Ports.free(), Map.of(), List.of(options));
    }

    public static BoxProcess start(Path folder, int port, Map<String, String> environment, List<String> options) {
        List<String> arguments = new ArrayList<>(List.of("serve", "--listen", "127.0.0.1:" + port));
        arguments.addAll(options);
        return new BoxProcess(mintmark(folder, environment, arguments), port);
    }

    /** Starts any command of the command line. */
    public static Child mintmark(Path folder, Map<String, String> environment, List<String> arguments) {
        return Child.java(folder, environment, "io.mintmark.cli.Main", arguments);
    }

    public BoxProcess ready() {
        process.awaitOutput("ready on");
        return this;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public Http get(String path, String... headers) {
        return Http.get(url() + path, headers);
    }

    /** Takes an ID that must not be refused. */
    public long id() {
        return Long.parseLong(get("/v1/id").text("id"));
    }

    @Override
    public void close() {
        process.close();
    }
}
