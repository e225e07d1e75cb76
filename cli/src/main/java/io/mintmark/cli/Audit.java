package io.mintmark.cli;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.mintmark.cli.export.AuditStats;
import io.mintmark.cli.export.IdColumn;
import io.mintmark.server.service.ExplainedId;
import io.mintmark.server.service.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        description =
                "Checks exported IDs for duplicates, and shows which node ids made them. Exits with 1 if it finds a duplicate.")
final class Audit extends Subcommand implements IdColumn.Listener {
    private static final int DUPLICATES = 1;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Lists with one ID a line, or CSV or TSV files; - is standard input.")
    private List<String> files = new ArrayList<>();

    @Mixin
    private ExportOptions input = new ExportOptions();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    private @Nullable AuditStats stats;
    private String file = "";
    private long invalid;

    @Override
    int run(Main streams) throws IOException {
        AuditStats all = new AuditStats(
                input.layout, ExplainedId.now(), Runtime.getRuntime().maxMemory());
        stats = all;
        try {
            for (String each : files) {
                file = each;
                input.read(each, streams, this, new Progress(streams.err, each, "IDs", all::ids, false));
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
        } finally {
            Progress.erase(streams.err);
        }
        AuditStats.Report report = all.report();
        if (json) {
            streams.out.line(json(report, invalid).toString());
        } else {
            print(report, streams.out);
        }
        return report.duplicates().count() > 0 ? DUPLICATES : invalid > 0 ? Main.EXIT_USAGE : 0;
    }

    @Override
    public void id(long id, long line) {
        try {
            requireNonNull(stats).add(id);
        } catch (IllegalArgumentException e) {
            bad(String.valueOf(e.getMessage()), line);
        }
    }

    @Override
    public void bad(String problem, long line) {
        Progress.reportBadRow(streams().err, file, line, problem, ++invalid);
    }

    private void print(AuditStats.Report report, Output out) throws IOException {
        out.line("ids         " + report.ids());
        out.line("duplicates  " + report.duplicates().count());
        for (long id : report.duplicates().examples()) {
            out.line("  such as   " + id);
        }
        out.line("future      " + report.future());
        out.line("invalid     " + invalid);
        if (report.smallest() != null && report.largest() != null) {
            out.line("smallest    " + report.smallest().id() + "  "
                    + Json.time(report.smallest().time()));
            out.line("largest     " + report.largest().id() + "  "
                    + Json.time(report.largest().time()));
        }
        for (Map.Entry<Integer, Long> node : report.nodes().entrySet()) {
            out.line("node %-6s %s".formatted(node.getKey(), node.getValue()));
        }
    }

    private static JsonObject json(AuditStats.Report report, long invalid) {
        JsonObject json = new JsonObject();
        json.addProperty("ids", report.ids());
        json.addProperty("duplicates", report.duplicates().count());
        json.addProperty("future", report.future());
        json.addProperty("invalid", invalid);
        json.addProperty(
                "smallest",
                report.smallest() == null
                        ? null
                        : Long.toString(report.smallest().id()));
        json.addProperty(
                "largest",
                report.largest() == null ? null : Long.toString(report.largest().id()));
        json.add("nodes", Json.counts(report.nodes()));
        json.add("repeated", Json.array(report.duplicates().examples(), id -> new JsonPrimitive(id.toString())));
        return json;
    }
}
