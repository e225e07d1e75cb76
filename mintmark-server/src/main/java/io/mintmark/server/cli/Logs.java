package io.mintmark.server.cli;

import com.google.gson.JsonObject;
import io.mintmark.server.service.Json;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The process's log: one line for each event, on standard error. */
final class Logs {
    enum Format {
        TEXT,
        JSON
    }

    /** Ignores the reset that the JVM makes at SIGTERM, which would silence the release of the lease. */
    public static final class Lasting extends LogManager {
        @Override
        public void reset() {}
    }

    private static volatile Format format = Format.TEXT;

    private Logs() {}

    static void install() {
        System.setProperty("java.util.logging.manager", Lasting.class.getName());
        Logger root = Logger.getLogger("");
        Stream.of(root.getHandlers()).forEach(root::removeHandler);
        root.addHandler(handler());
    }

    static void use(Format chosen) {
        format = chosen;
    }

    /** The line that says why the process ends. */
    static String lastWords(String message) {
        return format == Format.JSON ? line(new LogRecord(Level.SEVERE, message), message) : "mintmark: " + message;
    }

    static String warning(String message) {
        return format == Format.JSON
                ? line(new LogRecord(Level.WARNING, message), message)
                : "mintmark: warning: " + message;
    }

    private static Handler handler() {
        Handler handler = new ConsoleHandler();
        handler.setFormatter(new Formatter() {
            @Override
            public String format(LogRecord event) {
                return line(event, formatMessage(event)) + "\n";
            }
        });
        handler.setFilter(Logs::matters);
        return handler;
    }

    /** Libraries chatter, and a store's failures reach the log as alarms anyway. */
    private static boolean matters(LogRecord event) {
        String source = String.valueOf(event.getLoggerName());
        return source.startsWith("io.mintmark")
                || (event.getLevel().equals(Level.SEVERE) && !source.startsWith("org.apache.curator"));
    }

    private static String line(LogRecord event, String message) {
        String time = Json.time(event.getInstant());
        String level = event.getLevel().getName().replace("SEVERE", "ERROR").replace("WARNING", "WARN");
        String text = event.getThrown() == null ? message : message + ": " + event.getThrown();
        if (format == Format.TEXT) {
            return time + " " + level + " " + text.replaceAll("\\p{Cc}", " ");
        }
        JsonObject json = new JsonObject();
        json.addProperty("time", time);
        json.addProperty("level", level);
        json.addProperty("message", text);
        return json.toString();
    }
}
