package io.mintmark.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.cli.export.IdColumn;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** An export gives the same IDs and complaints however its bytes arrive, in the order of its lines. */
public final class ExportFuzzer {
    static final List<String> EXAMPLES = List.of(
            "2138787284382666759\r\n\r\n2138787284382666760\n2,13879E+18\n",
            "\uFEFFOrders\nname,id\n\"a\nb\",=\"17\"\nname,id\nc,18,d\n",
            "key;ID\n1;0123456789ABC\n",
            "key\tx\n'5'\t\"");

    private ExportFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        for (String column : new String[] {null, "key"}) {
            assertThat(read(input, column, 1)).isEqualTo(read(input, column, Integer.MAX_VALUE));
        }
    }

    private static List<Object> read(byte[] input, String column, int pieceBytes) throws IOException {
        InputStream in = new ByteArrayInputStream(input) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, Math.min(length, pieceBytes));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        };
        List<Object> outcome = new ArrayList<>();
        List<Long> lines = new ArrayList<>();
        try {
            IdColumn.read(in, column, null, new IdColumn.Listener() {
                @Override
                public void id(long id, long line) {
                    assertThat(id).isNotNegative();
                    outcome.add(id);
                    lines.add(line);
                }

                @Override
                public void bad(String problem, long line) {
                    assertThat(problem).hasLineCount(1);
                    outcome.add(problem);
                    lines.add(line);
                }
            });
        } catch (IllegalArgumentException e) {
            // The input is far shorter than the longest row.
            assertThat(e.getMessage()).containsAnyOf("column named", "columns named");
            outcome.add(e.getMessage());
        }
        assertThat(lines).isSorted().doesNotHaveDuplicates();
        return List.of(outcome, lines);
    }
}
