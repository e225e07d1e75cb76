package io.mintmark.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortsTest {
    @Test
    void anotherJvmCannotHaveAPortThatNothingListensOnYet(@TempDir Path folder) {
        String port = Integer.toString(Ports.free());
        try (Child other = Child.java(folder, Map.of(), Claimant.class.getName(), List.of(port))) {
            assertThat(other.exitStatus()).isZero();
            assertThat(other.output()).contains("claimed: false");
        }
    }

    static final class Claimant {
        public static void main(String[] arguments) {
            System.out.println("claimed: " + Ports.claim(Integer.parseInt(arguments[0])));
        }
    }
}
