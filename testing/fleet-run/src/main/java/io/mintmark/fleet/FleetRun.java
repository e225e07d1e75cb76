package io.mintmark.fleet;

import io.mintmark.client.MintmarkClient;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Scratch;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scripts/fleet-run",
        mixinStandardHelpOptions = true,
        description =
                "Starts two data centres on loopback, calls nextId() through faults, and fails on a duplicate or a failed call.")
public final class FleetRun implements Callable<Integer> {
    private static final int MOST_SECONDS = 330;
    private static final int MOST_RATE = 200_000;

    @Option(names = "--seed", description = "Picks the order of the faults and where they strike (default: random).")
    private long seed = new SecureRandom().nextInt(1_000_000);

    @Option(names = "--rate", description = "Calls a second, up to 200000 (default: 10000).")
    private int rate = 10_000;

    @Option(names = "--short", description = "The same faults under a lease of 6 s, in about half the time.")
    private boolean brief;

    @Option(names = "--ids-file", paramLabel = "FILE", description = "Save every ID, one a line.")
    private @Nullable Path idsFile;

    @Option(
            names = "--report",
            paramLabel = "FOLDER",
            description = "Where the report and the logs go (default: target/fleet-run).")
    private Path report = Path.of("target", "fleet-run");

    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        return new CommandLine(new FleetRun()).execute(args);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (rate < 1 || rate > MOST_RATE) {
            System.err.println("--rate " + rate + " is out of range; use 1 to " + MOST_RATE);
            return 2;
        }
        Duration lease = Duration.ofSeconds(brief ? 6 : 30);
        Files.createDirectories(report);
        System.out.println("seed " + seed + ": starting two data centres");
        try (Writer saved = idsFile == null ? Writer.nullWriter() : Files.newBufferedWriter(idsFile);
                Scratch scratch = Scratch.create();
                Site west = new Site(scratch.folder(), 0, lease);
                Site east = new Site(scratch.folder(), 1, lease);
                MintmarkClient inWest = MintmarkClient.builder()
                        .servers(west.urls())
                        .fallbackServers(east.urls())
                        .build();
                MintmarkClient inEast = MintmarkClient.builder()
                        .servers(east.urls())
                        .fallbackServers(west.urls())
                        .build()) {
            List<Host> hosts =
                    Stream.concat(west.hosts.stream(), east.hosts.stream()).toList();
            Findings findings = drive(
                    new Load(List.of(inWest, inEast), rate, MOST_SECONDS),
                    hosts,
                    Faults.plan(List.of(west, east), lease, seed));
            for (Iterator<Long> ids = findings.ids().iterator(); ids.hasNext(); ) {
                saved.write(ids.next() + "\n");
            }
            write(findings, hosts);
            return findings.passed() ? 0 : 1;
        }
    }

    private Findings drive(Load load, List<Host> hosts, List<Faults.Fault> faults) throws InterruptedException {
        List<Findings.Episode> episodes = new ArrayList<>();
        Faults.Fault warmUp = new Faults.Fault("warm-up", () -> Await.sleep(Duration.ofSeconds(brief ? 2 : 12)));
        int calls;
        load.start();
        try {
            for (Faults.Fault fault :
                    Stream.concat(Stream.of(warmUp), faults.stream()).toList()) {
                double from = episodes.isEmpty() ? 0 : load.seconds();
                System.out.printf(
                        "%4.0f s  %2d of %d  %s (%d failed calls so far)%n",
                        from, episodes.size(), faults.size(), fault.name(), load.failures.get());
                fault.inject().run();
                hosts.forEach(host -> Await.until(
                        host.name + " is ready", () -> host.box().get("/readyz").status() == 200));
                Await.sleep(Duration.ofSeconds(1)); // The clients find the boxes again.
                episodes.add(new Findings.Episode(fault.name(), from, load.seconds()));
                Await.sleep(Duration.ofSeconds(brief ? 0 : 3));
            }
        } catch (AssertionError stuck) {
            // The IDs so far are still worth checking, and the logs worth keeping.
            load.fail("the fleet did not recover: " + stuck.getMessage());
        } finally {
            calls = load.finish();
        }
        return new Findings(
                load, calls, episodes, hosts.stream().flatMap(Host::claims).toList());
    }

    private void write(Findings findings, List<Host> hosts) throws IOException {
        String summary = findings.summary();
        Files.writeString(report.resolve("timeline.svg"), Timeline.draw(findings));
        Files.writeString(
                report.resolve("report.md"),
                "# Fleet run, seed " + seed + "\n\n![Timeline](timeline.svg)\n\n" + summary);
        for (Host host : hosts) {
            Files.writeString(report.resolve(host.name + ".log"), host.log());
        }
        System.out.println("\n" + summary + "\n" + (findings.passed() ? "PASSED" : "FAILED") + "; the report is "
                + report.resolve("report.md"));
    }
}
