package io.mintmark.cli;

import io.mintmark.IdRange;
import io.mintmark.server.service.Json;
import io.mintmark.server.service.TimeParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "range",
        description = "Prints the ID bounds of a time span, for WHERE id >= a AND id < b. It needs no registry.")
final class Range extends Subcommand {
    @Parameters(
            paramLabel = "FROM TO",
            arity = "2..*",
            hideParamSyntax = true,
            description = "Dates or times, such as 2027-01-01 or '2027-01-01 14:30'. TO is left out of the span.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "For times with no offset, such as Europe/Paris or +08:00 (default: UTC).")
    private @Nullable String zone;

    @Mixin
    private LayoutOption options = new LayoutOption();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    int run(Main streams) throws IOException {
        // A time with a space in it may have been typed without quotes.
        List<String> ends =
                words.size() == 2 ? words : List.of(String.join(" ", words).split(" (?=\\d+[-/.]\\d+[-/.]\\d)"));
        if (ends.size() != 2) {
            throw new IllegalArgumentException("give two dates or times, such as: range 2027-01-01 '2027-01-01 14:30'");
        }
        IdRange range = options.layout.range(TimeParser.parse(ends.get(0), zone), TimeParser.parse(ends.get(1), zone));
        streams.out.line(json ? Json.range(range).toString() : "id >= " + range.fromId() + " AND id < " + range.toId());
        return 0;
    }
}
