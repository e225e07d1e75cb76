package io.mintmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Child;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code decode --file} and {@code audit}. In the files, X and Y stand for two IDs. */
class ExportsIT {
    private static final String X = "2138787284382666759";
    private static final String Y = "1278735254782615552";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n,order id\n1,X\n2,Y\n",
                "\uFEFFOrder ID,n\r\nX,1\r\n\r\n,\r\nY,2",
                "n;ORDER ID;price\n1;X;1,50\n;;\n2;Y;\"2;50\"\n",
                "n\torder id\r1\tX\r2\tY\r",
                "Orders, by order id\n\nMade 2027-01-02;;\n\"note\";\" Order Id \"\n\"a\nb\";\"X\"\nc; Y \n",
                "\"a\nnote\",order id,\n\"5\"\" disk\",=\"X\",\nb,'Y,\n",
                "sep=;\norder id\nX\norder id\nY\n"
            })
    void aColumnReadsTheSameHoweverItWasSaved(String text) throws IOException {
        String file = file(text);

        assertThat(Run.of("decode", "--file", file, "--column", "order id")).isEqualTo(Run.of("decode", X, Y));
        assertThat(Run.of("audit", file, "--column", "Order Id")).isEqualTo(Run.of("audit", file("X\nY\n")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Orders of 2027-01-02\n\nkey\nX\nY\n", "# all\nname;Id\nann;X\nbo;Y\n", "n,id\n1,X\n2,Y\n"})
    void withNoColumnNamedTitlesArePassedOverAndIdIsTaken(String text) throws IOException {
        assertThat(Run.of("decode", "--file", file(text))).isEqualTo(Run.of("decode", X, Y));
    }

    @Test
    void aSpreadsheetsUnicodeTextIsRead() throws IOException {
        Path file =
                Files.writeString(folder.resolve("wide"), "\uFEFFn\tid\r\n1\t" + X + "\r\n", StandardCharsets.UTF_16LE);

        assertThat(Run.of("decode", "--file", file.toString())).isEqualTo(Run.of("decode", X));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n,id/"a/b",X/2,2.13879E+18 | line 4: '2.13879E+18' is not an ID: its last digits are lost
            id/X/2,13879E+18           | line 3: '2,13879E+18' is not an ID: its last digits are lost
            2.13879E+18/X              | line 1: '2.13879E+18'
            n,id/1,X/2,                | line 3: its cell in the column 'id' is empty
            about Y/X                  | line 1: 'about 1278735254782615552' is not an ID
            X/Y.0                      | line 2: '1278735254782615552.0' is not an ID: it has been a floating
            n,id/1,X/1,5,Y             | line 3: it has more cells than the header
            a,b/X/Y,7                  | line 3: it has several cells; name the IDs' column with --column
            """)
    void aBadCellIsNamedWithItsLineAndTheRestAreRead(String lines, String problem) throws IOException {
        String file = file(lines.replace('/', '\n'));

        assertThat(Run.of("decode", "--file", file).out())
                .isEqualTo(Run.of("decode", X).out());
        for (Run run : List.of(Run.of("decode", "--file", file), Run.of("audit", file))) {
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.err()).contains(problem).hasLineCount(1);
        }
    }

    @Test
    void aMissingOrDoubledColumnIsNamed() throws IOException {
        assertThat(Run.of("audit", file("a,b\nX,Y"), "--column", "key").err()).contains("column named 'key'");
        assertThat(Run.of("audit", file("id,ID\nX,Y")).err()).contains("2 columns named 'id'");
    }

    @Test
    void anAuditCountsAcrossFiles() throws IOException {
        Run run = Run.of("audit", "--json", file("X\nY\nX\n"), file("id\nX\n9000000000000000001\n"));

        assertThat(run.status()).isEqualTo(1);
        assertThat(JsonParser.parseString(run.out())).isEqualTo(JsonParser.parseString("""
                {ids: 5, duplicates: 2, future: 1, invalid: 0, smallest: "%s", largest: "9000000000000000001",
                 nodes: {"5": 3, "354": 1, "64": 1}, repeated: ["%s"]}""".formatted(Y, X)));
        assertThat(Run.of("audit", "--json", file("")).out()).contains("\"ids\":0", "\"largest\":null");
    }

    @Test
    void anAuditAgreesWithASet() throws IOException {
        long seed = new Random().nextLong();
        System.out.println("seed " + seed);
        long[] ids = new Random(seed)
                .longs(2_000_000, Long.parseLong(X), Long.parseLong(X) + 50_000_000)
                .toArray();
        String lines = LongStream.of(ids).mapToObj(Long::toString).collect(Collectors.joining("\n"));

        assertThat(Run.with(Map.of(), lines, "audit", "-").out())
                .contains("duplicates  "
                        + (ids.length - LongStream.of(ids).distinct().count()) + "\n");
    }

    @Test
    void anAuditThatDoesNotFitSaysWhatWouldAndThatIsEnough() throws IOException {
        Path file = folder.resolve("many");
        try (PrintWriter lines = new PrintWriter(Files.newBufferedWriter(file))) {
            LongStream.range(0, 9_000_000).forEach(lines::println);
        }
        List<String> audit = List.of("audit", file.toString());

        Child small = BoxProcess.mintmark(folder, Map.of("_JAVA_OPTIONS", "-Xmn24m -Xmx64m"), audit);
        assertThat(small.exitStatus()).isEqualTo(1);
        assertThat(small.output()).contains("9000000 IDs need about");
        String advice = small.output().replaceFirst("(?s).*JAVA_OPTS=", "").strip();

        Child enough = BoxProcess.mintmark(
                folder, Map.of("_JAVA_OPTIONS", "-Xmn24m -Dmintmark.terminal=true " + advice), audit);
        assertThat(enough.exitStatus()).isZero();
        assertThat(enough.output()).contains("IDs read, ", "% of " + file, "ids         9000000");
        assertThat(small.output()).doesNotContain("IDs read");
    }

    @Test
    void aTypedIdIsAnsweredBeforeTheNext() throws Exception {
        PipedOutputStream keyboard = new PipedOutputStream();
        InputStream in = new PipedInputStream(keyboard);
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        Future<Integer> status = CompletableFuture.supplyAsync(
                () -> Main.run(new String[] {"decode"}, Map.of(), in, screen, new PrintWriter(new StringWriter())));

        keyboard.write((X + "\n").getBytes(UTF_8));
        keyboard.flush();
        Await.until("it answers", () -> screen.toString(UTF_8).contains("node 5"));
        keyboard.close();

        assertThat(status.get()).isZero();
    }

    @Test
    void aRoundedIdIsDecodedWithAWarning() {
        Run run = Run.of("decode", "--json", "2138787284382666800");

        assertThat(run.status()).isZero();
        assertThat(run.out()).contains("2027-01-01T00:00:00.000Z", "\"warnings\":[\"it looks rounded");
        assertThat(run.err()).contains("warning", "looks rounded");
    }

    private String file(String text) throws IOException {
        return Files.writeString(
                        Files.createTempFile(folder, "", ".csv"),
                        text.replace("X", X).replace("Y", Y))
                .toString();
    }
}
