package io.mintmark.cli;

import com.google.common.base.Throwables;
import com.google.gson.JsonObject;
import io.mintmark.server.service.Json;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The process's log: one line for each event, on standard error. */
final class Logs {
    enum Format {
        TEXT,
        JSON
    }

    enum Detail {
        INFO,
        DEBUG
    }

    /** Ignores the reset that the JVM makes at SIGTERM, which would silence the release of the lease. */
    public static final class NoResetLogManager extends LogManager {
        @Override
        public void reset() {}
    }

    // Held here so that its level is not collected.
    private static @Nullable Logger own;
    private static volatile Format format = Format.TEXT;
    private static volatile boolean debug;

    private Logs() {}

    static void install() {
        System.setProperty("java.util.logging.manager", NoResetLogManager.class.getName());
        Logger root = Logger.getLogger("");
        Stream.of(root.getHandlers()).forEach(root::removeHandler);
        root.addHandler(handler());
    }

    static void use(Format chosen) {
        format = chosen;
    }

    static void use(Detail chosen) {
        debug = chosen == Detail.DEBUG;
        own = Logger.getLogger("io.mintmark");
        own.setLevel(debug ? Level.FINE : null);
    }

    /** The line that says why the process ends. */
    static String fatalLine(Exception failure) {
        String message = String.valueOf(failure.getMessage());
        LogRecord event = new LogRecord(Level.SEVERE, message);
        event.setThrown(debug ? failure : null);
        return format == Format.JSON ? line(event, message) : "mintmark: " + message + stackTrace(event);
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
        handler.setLevel(Level.ALL);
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
        String level = event.getLevel()
                .getName()
                .replace("SEVERE", "ERROR")
                .replace("WARNING", "WARN")
                .replace("FINE", "DEBUG");
        String text = event.getThrown() == null ? message : message + ": " + event.getThrown();
        if (format == Format.TEXT) {
            return time + " " + level + " " + text.replaceAll("\\p{Cc}", " ") + stackTrace(event);
        }
        JsonObject json = new JsonObject();
        json.addProperty("time", time);
        json.addProperty("level", level);
        json.addProperty("message", text);
        if (debug && event.getThrown() != null) {
            json.addProperty("stackTrace", Throwables.getStackTraceAsString(event.getThrown()));
        }
        return json.toString();
    }

    /** Its lines are indented, so that no text in a message can pass for an event. */
    private static String stackTrace(LogRecord event) {
        return !debug || event.getThrown() == null
                ? ""
                : Throwables.getStackTraceAsString(event.getThrown())
                        .lines()
                        .map(line -> "\n    " + line.replaceAll("\\p{Cc}", " "))
                        .collect(Collectors.joining());
    }
}
