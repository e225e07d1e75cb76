package io.mintmark.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import io.mintmark.testkit.Await;
import io.mintmark.testkit.Child;
import io.mintmark.testkit.Http;
import io.mintmark.testkit.Ports;
import io.mintmark.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A real Chromium, driven over WebDriver. */
final class Browser implements AutoCloseable {
    private static final String INSTALL = "apt-get install chromium chromium-driver";

    private final Child driver;
    private final String session;

    Browser(Path folder) {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--disable-dev-shm-usage",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + folder.resolve("profile")));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox"); // Chromium has none for root.
        }
        Map<String, Object> options = Map.of("binary", Programs.find("chromium", INSTALL), "args", flags);
        int port = Ports.free();
        driver = Child.start(folder, List.of(Programs.find("chromedriver", INSTALL), "--port=" + port), Map.of());
        driver.awaitOutput("started successfully");
        String sessions = "http://127.0.0.1:" + port + "/session";
        Map<String, Object> wanted =
                Map.of("goog:chromeOptions", options, "goog:loggingPrefs", Map.of("browser", "SEVERE"));
        session = sessions + "/"
                + post(sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                        .getAsJsonObject()
                        .get("sessionId")
                        .getAsString();
    }

    void open(String url) {
        post(session + "/url", Map.of("url", url));
    }

    /** The value of a JavaScript expression, as text. */
    String evaluate(String expression) {
        return post(session + "/execute/sync", Map.of("script", "return String(" + expression + ")", "args", List.of()))
                .getAsString();
    }

    /** The visible text of the first element that matches. */
    String text(String selector) {
        return evaluate("document.querySelector('" + selector + "').innerText");
    }

    void awaitText(String selector, String part) {
        Await.until(selector + " shows " + part, () -> text(selector).contains(part));
    }

    void paste(String selector, String text) {
        evaluate("document.querySelector('" + selector + "').select()");
        command("Input.insertText", Map.of("text", text));
    }

    void emulate(int width, String colours) {
        command(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 600, "deviceScaleFactor", 1, "mobile", width < 600));
        command(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colours))));
    }

    void screenshot(Path file) throws IOException {
        JsonElement shot = command("Page.captureScreenshot", Map.of("captureBeyondViewport", true));
        Files.createDirectories(file.getParent());
        Files.write(
                file,
                Base64.getDecoder().decode(shot.getAsJsonObject().get("data").getAsString()));
    }

    /** What the console has shown as errors since the last call. */
    JsonArray errors() {
        return post(session + "/se/log", Map.of("type", "browser")).getAsJsonArray();
    }

    @Override
    public void close() {
        Http.send("DELETE", session, "");
        driver.close();
    }

    private JsonElement command(String name, Map<String, Object> parameters) {
        return post(session + "/goog/cdp/execute", Map.of("cmd", name, "params", parameters));
    }

    private static JsonElement post(String url, Map<String, Object> body) {
        Http answer = Http.send("POST", url, new Gson().toJson(body), "Content-Type", "application/json");
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        return answer.json().get("value");
    }
}
