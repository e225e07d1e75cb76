package io.mintmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.testkit.Scratch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

class ArgumentPropertiesTest {
    private Scratch scratch;

    @BeforeProperty
    void makeFolder() throws IOException {
        scratch = Scratch.create();
    }

    @AfterProperty
    void deleteFolder() throws IOException {
        scratch.close();
    }

    /** No word here names a registry, a server or a large count, so a run touches only its own folder and ends. */
    @Provide
    Arbitrary<List<String>> arguments() {
        Arbitrary<String> options = Arbitraries.of(
                "--datacenter",
                "--layout",
                "--lease",
                "--node-id",
                "--lanes",
                "--max-clock-step",
                "--format",
                "--json",
                "--assume-new",
                "--",
                "-x");
        return Arbitraries.oneOf(options, values()).list().ofMaxSize(4);
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.oneOf(
                Arbitraries.of(
                        "",
                        "0",
                        "1",
                        "-1",
                        "64",
                        "512",
                        "99999999999",
                        "5ms",
                        "6s",
                        "1.5h",
                        "999999999h",
                        "js-safe",
                        "discord",
                        "base32",
                        "[::1]:80",
                        "a:65536",
                        "${",
                        "%s",
                        "@x"),
                Arbitraries.strings().ofMaxLength(8).filter(text -> !text.startsWith("-")));
    }

    @Property(tries = 300)
    void anyArgumentsGiveAResultOrAMessage(
            @ForAll("commands") String command, @ForAll("arguments") List<String> arguments) {
        Stream<String> start = command.equals("decode")
                ? Stream.of(command)
                : Stream.of(command, "--registry", "file:" + scratch.folder());
        Run run = Run.of(Stream.concat(start, arguments.stream()).toArray(String[]::new));
        assertThat(run.status()).isBetween(0, 2);
        assertThat(run.err())
                .doesNotContain("\tat ", "Exception")
                .matches(err -> run.status() == 0 || err.startsWith("mintmark: "));
    }

    @Provide
    Arbitrary<String> commands() {
        return Arbitraries.of("next", "decode", "init", "nodes");
    }

    @Property
    void anyTextIsADurationOrIsExplained(@ForAll("values") String text) {
        try {
            assertThat(OptionParsers.duration(text)).isGreaterThanOrEqualTo(Duration.ZERO);
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("is not a duration");
        }
    }

    @Property
    void anyTextIsAnAddressOrIsExplained(@ForAll("values") String text) {
        try {
            InetSocketAddress address = OptionParsers.address(text);
            assertThat(text).contains(address.getHostString() + ":");
        } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageContaining("is not HOST:PORT");
        }
    }

    @Property(tries = 300)
    void anyInputIsDecodedOrExplained(@ForAll String input) {
        Run run = Run.with(Map.of(), input, "decode");
        assertThat(run.status()).isEqualTo(run.err().isEmpty() ? 0 : 2);
        assertThat(run.err().lines()).allMatch(line -> line.startsWith("mintmark: line "));
    }
}
