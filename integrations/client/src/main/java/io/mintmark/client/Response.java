package io.mintmark.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An HTTP/1 response to a GET. */
final class Response {
    private final Map<String, String> headers = new HashMap<>();
    private final byte[] bytes;
    private final int length;
    private int position;
    private int status;
    private boolean keepsConnection;
    private byte[] body = {};

    private Response(byte[] bytes, int length) {
        this.bytes = bytes;
        this.length = length;
    }

    /**
     * Returns null if the bytes are only the start of a response.
     *
     * @param ended whether the other side has closed the connection
     */
    static @Nullable Response parse(byte[] bytes, int length, boolean ended) throws ProtocolException {
        Response response = new Response(bytes, length);
        return response.readHead() && response.readBody(ended) ? response : null;
    }

    int status() {
        return status;
    }

    /** Takes a name in lower case. A missing header is empty. */
    String header(String name) {
        return headers.getOrDefault(name, "");
    }

    byte[] body() {
        return body;
    }

    /** Bytes after the end would be taken for the next response, so they end the connection too. */
    boolean keepsConnection() {
        return keepsConnection && position == length;
    }

    private boolean readHead() throws ProtocolException {
        do {
            String line = readLine();
            if (line == null) {
                return false;
            }
            if (!line.startsWith("HTTP/1.") || line.length() < "HTTP/1.1 200".length()) {
                throw notHttp();
            }
            status = number(line.substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()), 10);
            headers.clear();
            if (!readHeaders()) {
                return false;
            }
            keepsConnection = line.startsWith("HTTP/1.1")
                    && !header("connection").toLowerCase(Locale.ROOT).contains("close");
        } while (status < 200);
        return true;
    }

    private boolean readHeaders() throws ProtocolException {
        for (String line = readLine(); line != null; line = readLine()) {
            if (line.isEmpty()) {
                return true;
            }
            int colon = line.indexOf(':');
            if (colon < 0) {
                throw notHttp();
            }
            headers.merge(
                    line.substring(0, colon).toLowerCase(Locale.ROOT),
                    line.substring(colon + 1).strip(),
                    (first, second) -> first + ", " + second);
        }
        return false;
    }

    private boolean readBody(boolean ended) throws ProtocolException {
        if (header("transfer-encoding").equalsIgnoreCase("chunked")) {
            return readChunks();
        }
        boolean sized = !header("content-length").isEmpty();
        int size = sized ? number(header("content-length"), 10) : length - position;
        if (sized ? size > length - position : !ended) {
            return false;
        }
        keepsConnection &= sized;
        body = Arrays.copyOfRange(bytes, position, position + size);
        position += size;
        return true;
    }

    private boolean readChunks() throws ProtocolException {
        ByteArrayOutputStream chunks = new ByteArrayOutputStream();
        for (String line = readLine(); line != null; line = readLine()) {
            int size = number(line.split(";", 2)[0].strip(), 16);
            if (size == 0) {
                body = chunks.toByteArray();
                return readHeaders();
            }
            if (size > length - position) {
                return false;
            }
            chunks.write(bytes, position, size);
            position += size;
            String rest = readLine();
            if (rest != null && !rest.isEmpty()) {
                throw notHttp();
            }
        }
        return false;
    }

    private @Nullable String readLine() {
        for (int end = position; end < length; end++) {
            if (bytes[end] == '\n') {
                String line = new String(bytes, position, end - position, ISO_8859_1).stripTrailing();
                position = end + 1;
                return line;
            }
        }
        return null;
    }

    private static int number(String text, int radix) throws ProtocolException {
        try {
            int number = Integer.parseInt(text, radix);
            if (number >= 0) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, without the other side's text.
        }
        throw notHttp();
    }

    private static ProtocolException notHttp() {
        return new ProtocolException("its answer is not HTTP; check the URL's scheme and port");
    }
}
