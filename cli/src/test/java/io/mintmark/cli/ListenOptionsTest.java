package io.mintmark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ListenOptionsTest {
    @ParameterizedTest
    @CsvSource({
        "--listen 127.0.0.1:1, 0",
        "--listen 0.0.0.0:1, 5",
        "--resp-listen 0.0.0.0:1, 5",
        "--listen 0.0.0.0:1 --drain 0s, 0"
    })
    void aBoxThatOtherMachinesReachDrainsByDefault(String arguments, int seconds) {
        ListenOptions options = new ListenOptions();
        new CommandLine(options)
                .registerConverter(InetSocketAddress.class, OptionParsers::address)
                .registerConverter(Duration.class, OptionParsers::duration)
                .parseArgs((arguments + " --allow-anonymous").split(" "));

        assertThat(options.settings().drain()).hasSeconds(seconds);
    }
}
