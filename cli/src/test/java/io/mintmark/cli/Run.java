package io.mintmark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** One run of the command line, in this JVM. */
record Run(int status, String out, String err) {
    static Run of(String... args) {
        return with(Map.of(), "", args);
    }

    static Run with(Map<String, String> environment, String input, String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        StringWriter err = new StringWriter();
        int status = Main.run(
                args, environment, new ByteArrayInputStream(input.getBytes(UTF_8)), out, new PrintWriter(err, true));
        return new Run(status, out.toString(UTF_8), err.toString());
    }
}
