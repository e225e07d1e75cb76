package io.mintmark.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.server.service.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Redis commands are the same however their bytes are split, keep to the limits, and can be written back. */
public final class CommandFuzzer {
    public static final List<String> EXAMPLES = List.of(
            "*2\r\n$7\r\nNEXTIDS\r\n$2\r\n10\r\n*1\r\n$0\r\n\r\n",
            " NEXTIDS  2\r\n\r\nPING\n",
            "*1\r\n$99999999999\r\n",
            "a".repeat(Limits.LINE_BYTES) + "\r\n");

    private record Outcome(List<List<String>> commands, Object fault) {}

    private CommandFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Outcome whole = read(input, input.length);
        assertThat(read(input, 1)).isEqualTo(whole);
        assertThat(read(input, 2 + input.length % 13)).isEqualTo(whole);
        for (List<String> words : whole.commands) {
            assertThat(words.size()).isLessThanOrEqualTo(Limits.ARGUMENTS);
            if (!words.isEmpty() && words.stream().allMatch(word -> word.length() <= Limits.ARGUMENT_BYTES)) {
                byte[] written = words.stream()
                        .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                        .collect(Collectors.joining("", "*" + words.size() + "\r\n", ""))
                        .getBytes(ISO_8859_1);
                assertThat(read(written, written.length)).isEqualTo(new Outcome(List.of(words), null));
            }
        }
    }

    private static Outcome read(byte[] input, int pieceBytes) {
        CommandReader reader = new CommandReader();
        ByteBuf in = Unpooled.wrappedBuffer(input).clear();
        List<List<String>> commands = new ArrayList<>();
        try {
            while (in.writerIndex() < input.length) {
                in.writerIndex(Math.min(input.length, in.writerIndex() + pieceBytes));
                for (List<String> words; in.isReadable() && (words = reader.read(in)) != null; ) {
                    commands.add(words);
                }
            }
            assertThat(in.readableBytes()).as("bytes that wait").isLessThanOrEqualTo(Limits.LINE_BYTES + 1);
            return new Outcome(commands, null);
        } catch (CommandReader.InvalidCommandException fault) {
            return new Outcome(commands, fault.kind);
        }
    }
}
