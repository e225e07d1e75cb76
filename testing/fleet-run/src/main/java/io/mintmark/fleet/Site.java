package io.mintmark.fleet;

import io.mintmark.Mintmark;
import io.mintmark.Registry;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.EtcdCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One data centre: a three-member etcd and two boxes. */
final class Site implements AutoCloseable {
    static final String PREFIX = "fleet";

    final String name;
    final EtcdCluster etcd;
    final List<Host> hosts;

    Site(Path folder, int datacenter, Duration lease) {
        name = "dc" + datacenter;
        etcd = new EtcdCluster(folder, 3);
        try (Registry registry = Mintmark.builder()
                .registry(etcd.url(PREFIX))
                .datacenter(datacenter)
                .lease(lease)
                .assumeNew(true) // Stands in for a registry that settled long ago.
                .openRegistry()) {
            registry.init();
        }
        hosts = Stream.of("a", "b")
                .map(letter -> new Host(name + letter, folder, datacenter, etcd, lease))
                .toList();
        startBoxes();
    }

    void startBoxes() {
        hosts.stream().map(Host::start).toList().forEach(BoxProcess::ready);
    }

    String[] urls() {
        return hosts.stream().map(host -> host.box().url()).toArray(String[]::new);
    }

    @Override
    public void close() throws IOException {
        etcd.close();
        for (Host host : hosts) {
            host.close();
        }
    }
}
