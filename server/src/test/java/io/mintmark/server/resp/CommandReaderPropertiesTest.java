package io.mintmark.server.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.server.service.Limits;
import io.mintmark.server.service.Rejections;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class CommandReaderPropertiesTest {
    @Provide
    Arbitrary<List<List<String>>> commands() {
        Arbitrary<String> word =
                Arbitraries.strings().withChars("\r\n$*01 a\u00ff").ofMaxLength(Limits.ARGUMENT_BYTES);
        return word.list().ofMinSize(1).ofMaxSize(Limits.ARGUMENTS).list().ofMaxSize(3);
    }

    @Provide
    Arbitrary<String> nonsense() {
        return Arbitraries.of("*", "$", "\r\n", "\r", "\n", "-", "0", "1", "2", "33", "99999999999", "a", " ")
                .list()
                .ofMaxSize(14)
                .map(pieces -> String.join("", pieces));
    }

    @Property(tries = 200)
    void commandsArriveWholeHoweverTheBytesAreCut(
            @ForAll("commands") List<List<String>> commands, @ForAll @IntRange(min = 1, max = 40) int cut) {
        String bytes = commands.stream()
                .map(words -> "*" + words.size() + "\r\n"
                        + words.stream().map(Replies::bulk).collect(Collectors.joining()))
                .collect(Collectors.joining());
        assertThat(read(bytes, cut)).isEqualTo(commands);
    }

    @Property(tries = 20_000)
    void anyBytesGiveTheSameOutcomeAtOnceAndOneByOne(@ForAll("nonsense") String bytes) {
        assertThat(read(bytes, 1)).isEqualTo(read(bytes, Integer.MAX_VALUE));
    }

    @Example
    void linesEndEitherWayAndAWordMustHaveItsAnnouncedLength() {
        assertThat(read(" NEXTIDS  2\r\n\r\nPING\n*1\r\n$2\r\nPING\r\n", 5))
                .containsExactly(List.of("NEXTIDS", "2"), List.of(), List.of("PING"), Rejections.Cause.MALFORMED);
    }

    /** The commands, and then the kind of fault if there is one. */
    private static List<Object> read(String bytes, int cut) {
        CommandReader reader = new CommandReader();
        ByteBuf source = Unpooled.copiedBuffer(bytes, ISO_8859_1);
        ByteBuf arrived = Unpooled.buffer();
        List<Object> outcome = new ArrayList<>();
        try {
            while (source.isReadable()) {
                arrived.writeBytes(source, Math.min(cut, source.readableBytes()));
                for (List<String> command; arrived.isReadable() && (command = reader.read(arrived)) != null; ) {
                    outcome.add(command);
                }
            }
        } catch (CommandReader.InvalidCommandException fault) {
            outcome.add(fault.kind);
        }
        return outcome;
    }
}
