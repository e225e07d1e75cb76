package io.mintmark.server.cli;

import static java.util.Objects.requireNonNullElse;

import io.mintmark.DecodedId;
import io.mintmark.IdFormat;
import io.mintmark.Layout;
import io.mintmark.server.service.Json;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        description = "Explains IDs from the arguments, a file or standard input. It needs no registry.")
final class Decode extends Subcommand {
    @Parameters(paramLabel = "ID", description = "In decimal, or as 13 base32 characters.")
    private List<String> ids = new ArrayList<>();

    @Option(names = "--file", paramLabel = "FILE", description = "A file with one ID a line.")
    private @Nullable Path file;

    @Option(
            names = "--layout",
            paramLabel = "LAYOUT",
            description =
                    "mintmark (default), js-safe, twitter, discord, sonyflake, instagram, mastodon, tsid, or fields.")
    private Layout layout = Layout.DEFAULT;

    @Option(
            names = "--format",
            paramLabel = "decimal|base32",
            description = "How the IDs are written (default: digits alone are decimal).")
    private @Nullable IdFormat format;

    @Option(names = "--json", description = "Print one JSON object a line.")
    private boolean json;

    private int status;

    @Override
    int run(Main streams) throws IOException {
        for (String id : ids) {
            explain(id.strip(), 0, streams);
        }
        if (file != null) {
            try (InputStream in = open(file)) {
                explainAll(in, streams);
            }
        } else if (ids.isEmpty()) {
            explainAll(streams.in, streams);
        }
        return status;
    }

    private void explainAll(InputStream in, Main streams) throws IOException {
        IdLines lines = new IdLines(in);
        for (String text = lines.next(); text != null; text = lines.next()) {
            explain(text, lines.number(), streams);
            if (!lines.hasMoreReady()) {
                streams.out.flush(); // Somebody may be typing, or following a log.
            }
        }
    }

    /** A bad ID is reported, and the rest are still explained. */
    private void explain(String text, long lineNumber, Main streams) throws IOException {
        try {
            DecodedId id =
                    layout.decode(requireNonNullElse(format, IdFormat.of(text)).parse(text));
            streams.out.line(json ? Json.decoded(id).toString() : sentence(id));
        } catch (IllegalArgumentException e) {
            streams.err.println("mintmark: " + (lineNumber == 0 ? "" : "line " + lineNumber + ": ") + e.getMessage());
            status = Main.MISTAKE;
        }
    }

    private static String sentence(DecodedId id) {
        return id.id() + "  " + Json.time(id.time()) + "  datacenter " + id.datacenter() + "  node " + id.node()
                + "  sequence " + id.sequence() + "  base32 " + IdFormat.BASE32.format(id.id());
    }

    private static InputStream open(Path file) {
        try {
            return new FileInputStream(file.toFile());
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read --file " + e.getMessage(), e);
        }
    }
}
