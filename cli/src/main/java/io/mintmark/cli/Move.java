package io.mintmark.cli;

import io.mintmark.Mintmark;
import io.mintmark.Registry;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "move",
        description = "Moves a registry to another store under running boxes. Safe to stop and run again.")
final class Move extends Subcommand {
    @Mixin
    private RegistryOptions options = new RegistryOptions();

    @Option(
            names = "--to",
            paramLabel = "URL",
            required = true,
            description = "The new store. It must be empty at first.")
    private String to = "";

    @Option(
            names = "--finish",
            description = "Hand over the last node ids and close the old store, once no box uses it.")
    private boolean finish;

    @Override
    int run(Main streams) throws IOException {
        try (Registry source = options.builder().openRegistry();
                Registry target = Mintmark.builder().registry(to).openRegistry()) {
            Registry.Moved moved = source.moveTo(target, finish);
            streams.out.line(moved.moved() + " node ids are in the new store, and " + moved.left() + " in the old");
            for (String holder : moved.holders()) {
                streams.out.line("still on the old store: " + holder);
            }
            streams.out.line(
                    moved.finished()
                            ? "the move is finished, and the old store is closed"
                            : "next: restart the boxes with the new URL, then run this again with --finish");
        }
        return 0;
    }
}
