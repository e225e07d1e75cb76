package io.mintmark.fleet;

import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.EtcdCluster;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Relay;
import io.mintmark.testkit.SteppedClock;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The place of one box: its port, its clock and its own links to etcd, which outlast each of its processes. */
final class Host implements AutoCloseable {
    private static final Pattern CLAIM = Pattern.compile("claimed node id (\\d+) as \\S+ at ([\\dT:.-]+Z)");

    /** A line of a box's log, which tells whose an ID is. */
    record Claim(int nodeId, long atMillis, String host) {}

    final String name;
    final SteppedClock clock;
    final List<Relay> links;
    private final Path folder;
    private final int port = Ports.free();
    private final List<String> options;
    private final List<BoxProcess> processes = new ArrayList<>();

    Host(String name, Path folder, int datacenter, EtcdCluster etcd, Duration lease) {
        this.name = name;
        this.folder = folder;
        clock = new SteppedClock(folder);
        links = etcd.ports().stream().map(Relay::new).toList();
        options = List.of(
                "--registry",
                EtcdCluster.url(links.stream().map(Relay::port).toList(), Site.PREFIX),
                "--datacenter",
                "" + datacenter,
                "--lease",
                lease.toSeconds() + "s");
    }

    BoxProcess start(String... more) {
        processes.add(BoxProcess.start(
                folder,
                port,
                clock.environment(),
                Stream.concat(options.stream(), Stream.of(more)).toList()));
        return box();
    }

    BoxProcess box() {
        return processes.get(processes.size() - 1);
    }

    void stop() {
        box().process().terminate();
        box().process().exitStatus();
    }

    Stream<Claim> claims() {
        return processes.stream()
                .flatMap(box -> CLAIM.matcher(box.process().output()).results())
                .map(line -> new Claim(
                        Integer.parseInt(line.group(1)),
                        Instant.parse(line.group(2)).toEpochMilli(),
                        name));
    }

    String log() {
        return processes.stream().map(box -> box.process().output()).collect(Collectors.joining());
    }

    @Override
    public void close() throws IOException {
        processes.forEach(BoxProcess::close);
        for (Relay link : links) {
            link.close();
        }
    }
}
