package io.mintmark.benchmarks;

import io.mintmark.testkit.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code scripts/bench} command. */
@Command(
        name = "scripts/bench",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description = "Times Mintmark beside its peers, in turns, and writes the tables and a chart to target/bench.")
final class Bench implements Callable<Integer> {
    private static final Path RESULTS = Path.of("target/bench");

    private enum Part {
        MINT,
        NETWORK,
        START,
        EXPORTS,
        BACKFILL,
        UNTUNED,
        THREADS,
        STORES,
        RECOVERY,
        INSERTS,
        KEYS,
        SOAK
    }

    @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}. The first four have the targets.")
    private List<Part> parts = List.of(Part.MINT, Part.NETWORK, Part.START, Part.EXPORTS);

    @Option(names = "--rounds", description = "How often each contender is timed.")
    private int rounds = 5;

    @Option(names = "--seconds", description = "The length of one turn under load.")
    private int seconds = 2;

    @Option(names = "--transactions", description = "The length of one turn of inserts, with 1,000 rows in each.")
    private int transactions = 50;

    @Option(names = "--soak-minutes", description = "The length of the soak.")
    private int soakMinutes = 60;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        Files.createDirectories(RESULTS);
        List<Comparison> all = new ArrayList<>();
        for (Part part : parts) {
            Scoreboard board = new Scoreboard(rounds);
            try (Scratch scratch = Scratch.create();
                    Servers servers = new Servers(scratch.folder())) {
                run(part, board, servers);
            }
            System.out.println(board.tables());
            Files.writeString(RESULTS.resolve(part.name().toLowerCase(Locale.ROOT) + ".md"), board.tables());
            all.addAll(board.comparisons());
        }
        List<Comparison> targets = all.stream().filter(Comparison::hasTarget).toList();
        if (!targets.isEmpty()) {
            Files.writeString(RESULTS.resolve("targets.svg"), Chart.of(targets));
        }
        return 0;
    }

    private void run(Part part, Scoreboard board, Servers servers) throws Exception {
        Load load = new Load(servers.folder, seconds);
        switch (part) {
            case MINT -> InProcess.run(board);
            case NETWORK -> OverTheNetwork.run(board, servers, load);
            case START -> StartUp.run(board, servers);
            case EXPORTS -> Exports.run(board, servers);
            case BACKFILL -> Backfills.run(board, servers);
            case UNTUNED -> Untuned.run(board, servers, load);
            case THREADS -> Crowds.run(board, servers, load);
            case STORES -> FirstId.run(board, servers.folder);
            case RECOVERY -> Recovery.run(board, servers.folder);
            case INSERTS -> Keys.throughFrameworks(board, servers, transactions);
            case KEYS -> Keys.inALargeIndex(board, servers);
            case SOAK -> Soak.run(board, servers, soakMinutes);
        }
    }
}
