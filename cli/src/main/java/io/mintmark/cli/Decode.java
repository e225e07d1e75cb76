package io.mintmark.cli;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.DecodedId;
import io.mintmark.IdFormat;
import io.mintmark.IdWarning;
import io.mintmark.cli.export.IdColumn;
import io.mintmark.server.service.ExplainedId;
import io.mintmark.server.service.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        description = "Explains IDs from the arguments, a file or standard input. It needs no registry.")
final class Decode extends Subcommand implements IdColumn.Listener {
    private static final int MAX_WARNINGS_OF_A_KIND = 10;

    @Parameters(paramLabel = "ID", description = "In decimal, or as 13 base32 characters.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--file", paramLabel = "FILE", description = "A list with one ID a line, or a CSV or TSV file.")
    private @Nullable String file;

    @Mixin
    private ExportOptions input = new ExportOptions();

    @Option(names = "--json", description = "Print one JSON object a line.")
    private boolean json;

    private final Map<IdWarning, Integer> warned = new EnumMap<>(IdWarning.class);
    private int status;

    @Override
    int run(Main streams) throws IOException {
        for (String text : ids) {
            try {
                id(requireNonNullElse(input.format, IdFormat.of(text.strip())).parse(text.strip()), 0);
            } catch (IllegalArgumentException e) {
                bad(String.valueOf(e.getMessage()), 0);
            }
        }
        if (file != null || ids.isEmpty()) {
            // Somebody may be typing, or following a log.
            input.read(requireNonNullElse(file, "-"), streams, this, bytesRead -> streams.out.flush());
        }
        return status;
    }

    @Override
    public void id(long id, long line) throws IOException {
        try {
            ExplainedId explained = ExplainedId.of(id, input.layout);
            streams().out.line(json ? Json.decoded(explained).toString() : sentence(explained.id()));
            explained.warnings().forEach(warning -> warn(id, warning));
        } catch (IllegalArgumentException e) {
            bad(String.valueOf(e.getMessage()), line);
        }
    }

    /** A bad ID is reported, and the rest are still explained. */
    @Override
    public void bad(String problem, long line) {
        streams().err.println("mintmark: " + (line == 0 ? "" : "line " + line + ": ") + problem);
        status = Main.EXIT_USAGE;
    }

    private void warn(long id, IdWarning warning) {
        int count = warned.merge(warning, 1, Integer::sum);
        if (count <= MAX_WARNINGS_OF_A_KIND) {
            streams()
                    .err
                    .println("mintmark: warning: " + id + ": " + warning.message()
                            + (count == MAX_WARNINGS_OF_A_KIND ? " (further ones show only with --json)" : ""));
        }
    }

    private static String sentence(DecodedId id) {
        return id.id() + "  " + Json.time(id.time()) + "  datacenter " + id.datacenter() + "  node " + id.node()
                + "  sequence " + id.sequence() + "  base32 " + IdFormat.BASE32.format(id.id());
    }
}
