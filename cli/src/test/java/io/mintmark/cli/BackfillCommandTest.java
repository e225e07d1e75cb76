package io.mintmark.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.Layout;
import io.mintmark.Mintmark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the files, / ends a line, @ is a time, and # is an ID of that time. */
class BackfillCommandTest {
    private static final String TIME = "2019-05-01T12:00:00Z";
    private static final Pattern ID = Pattern.compile("\\d{19}");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n,at/1,@/2,@ > n,at,id/1,@,#/2,@,#/",
                "at/@/ > at,id/@,#/",
                "n,at/ > n,at,id/",
                "a,b,at,c/,\"\",\"@\",\"5\"\" \r/x,\"/ > a,b,at,c,id/,\"\",\"@\",\"5\"\" \r/x,\",#/",
                "name;At\r/M\u00FCller, 5\" \\N; @ \r/\r/;\r/ > name;At;id/M\u00FCller, 5\" \\N; @ ;#/",
                "Orders//at\tn\tm/@\t1/at\tn\tm/@\t1\t2\t/ > Orders/at\tn\tm\tid/@\t1\t\t#/@\t1\t2\t#/",
                "\u00EF\u00BB\u00BF\"at\",n/@,\u00C3\u00BC/ > \u00EF\u00BB\u00BF\"at\",n,id/@,\u00C3\u00BC,#/"
            })
    void everyOtherCellKeepsItsBytesAndItsQuotes(String inAndOut) throws IOException {
        String[] files = inAndOut.replace('/', '\n').replace("@", TIME).split(" > ", 2);
        Path in = Files.writeString(folder.resolve("in"), files[0], ISO_8859_1);
        Path out = folder.resolve("out");
        assertThat(backfill("", in.toString(), "--output", out.toString()).status())
                .isZero();
        assertThat(ID.matcher(Files.readString(out, ISO_8859_1))
                        .replaceAll(id -> timeOf(id.group()).toString().equals(TIME) ? "#" : "wrong"))
                .isEqualTo(files[1]);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2019-05-01 14:00:00               | 2019-05-01T12:00:00Z
            2019-05-01 20:00:00.123999+08     | 2019-05-01T12:00:00.123Z
            2019-05-01 08:30:00.5-03:30       | 2019-05-01T12:00:00.500Z
            2019-05-01 13:00:00.1234567 +01:00 | 2019-05-01T12:00:00.123Z
            2019-05-01 12:00:00 UTC           | 2019-05-01T12:00:00Z
            2019-01-01                        | 2018-12-31T23:00:00Z
            """)
    void timesAreReadAsDatabasesExportThem(String cell, Instant time) {
        Run run = backfill("at\n" + cell, "-", "--zone", "Europe/Paris", "--id-column", "key");
        assertThat(run.out()).startsWith("at,key\n" + cell + ",");
        assertThat(idsIn(run).map(BackfillCommandTest::timeOf)).containsExactly(time);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            n,at/"a/b",@/2,03.04.2019        | line 4: '03.04.2019' is ambiguous
            n,at/1,@/2,2019-10-27 02:30:00   | line 3: '2019-10-27 02:30:00' is ambiguous in Europe
            n,at/1,@/2,1556712000            | line 3: '1556712000' is a number
            n,at/1,0000-00-00 00:00:00/2,@   | line 2: '0000-00-00 00:00:00' is not a date
            n,at/1,@/2,/3,NULL               | line 4: it has no time
            n,at/1,@/2,2009-01-01            | line 3: 2008-12-31T23:00:00Z is before 2010-11-04
            n,at/1,@/2,2079-01-01            | line 3: 2078-12-31T23:00:00Z is not before
            n,at/1,@,x                       | line 2: it has more cells
            at,n/@,1/@,"open/@,3/            | line 3: it has a quote that is not closed
            at,n/@,1/@,"a\\"b"/@,3/          | line 3: it has text after a closing quote
            ``                               | it is empty
            id,at/1,@                        | --id-column
            n,time/1,@                       | column named 'at'
            """)
    void aFailedRunNamesTheCauseWritesNothingAndUsesUpNoPast(String lines, String cause) throws IOException {
        String input = lines.replace('/', '\n').replace("@", TIME);
        String onePast = "--layout=time=41,node=1,sequence=21,epoch=2010-11-04T01:42:54.657Z";
        Path out =
                Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("ids.csv"), "earlier");
        for (Run run : List.of(
                backfill(input, "-", onePast, "--zone=Europe/Paris"),
                backfill(input, "-", onePast, "--zone=Europe/Paris", "--output=" + out))) {
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.out()).isEmpty();
            assertThat(run.err()).contains(cause);
        }
        assertThat(out.getParent().toFile().list()).containsExactly("ids.csv");
        assertThat(out).hasContent("earlier");
        assertThat(backfill("at\n" + TIME, "-", onePast).status()).isZero();
        assertThat(backfill("at\n" + TIME, "-").err()).contains("all 1 have been used");
    }

    @Test
    void wideTextAndAnOutputThatIsNoFileAreRefused() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide"), "at\n" + TIME, UTF_16);
        assertThat(backfill("", wide.toString()).err()).contains("UTF-16");
        assertThat(backfill("at\n" + TIME, "-", "--output=" + folder).err()).contains("not a plain file");
    }

    @Test
    void aLongFileShowsProgressAndTheSummaryTellsOfFullMilliseconds() {
        Run run = backfill("at,note\n" + ("2019-05-01," + "x".repeat(2000) + "\n").repeat(9000), "-");
        assertThat(run.err()).contains(" rows read\n", "9,000 rows have IDs", "up to 2ms later");
    }

    @Test
    void twoRunsAtOnceBesideABoxOnANewRegistryGiveNoIdTwice() {
        long seed = new Random().nextLong();
        System.out.println("seed " + seed);
        List<Instant> times = new Random(seed)
                .ints(50_000, 0, 20_000)
                .mapToObj(Instant.parse(TIME)::plusMillis)
                .toList();
        String input =
                "at\n" + String.join("\n", times.stream().map(Instant::toString).toList());
        List<CompletableFuture<Run>> runs = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> backfill(input, "-"), task -> new Thread(task).start()))
                .limit(2)
                .toList();
        List<String> all = new ArrayList<>();
        try (Mintmark box = Mintmark.builder()
                .registry("file:" + folder.resolve("registry"))
                .open()) {
            for (CompletableFuture<Run> run : runs) {
                all.add(Long.toString(box.nextId()));
                assertThat(idsIn(run.join()).map(BackfillCommandTest::timeOf).toList())
                        .isEqualTo(times);
                all.addAll(idsIn(run.join()).toList());
            }
        }
        assertThat(all.stream().distinct().count()).isEqualTo(100_002);
    }

    private Run backfill(String input, String file, String... options) {
        Stream<String> command =
                Stream.of("backfill", file, "--column=at", "--registry=file:" + folder.resolve("registry"));
        return Run.with(
                Map.of(), input, Stream.concat(command, Stream.of(options)).toArray(String[]::new));
    }

    private static Stream<String> idsIn(Run run) {
        assertThat(run.status()).as(run.err()).isZero();
        return ID.matcher(run.out()).results().map(id -> id.group());
    }

    private static Instant timeOf(String id) {
        return Layout.DEFAULT.decode(Long.parseLong(id)).time();
    }
}
