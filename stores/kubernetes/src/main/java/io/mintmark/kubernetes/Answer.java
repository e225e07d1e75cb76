package io.mintmark.kubernetes;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.mintmark.store.StoreException;
import java.io.IOException;

/**
 * The API server's answer to one request.
 *
 * @param body missing if it was no JSON
 * @param date the server's clock, as an HTTP date
 */
record Answer(int status, JsonNode body, String date) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Answer of(HttpResponse<byte[]> response) {
        JsonNode body;
        try {
            body = JSON.readTree(response.body());
        } catch (IOException e) {
            body = MissingNode.getInstance();
        }
        return new Answer(response.code(), body, requireNonNullElse(response.header("Date"), ""));
    }

    /** Whether the server says that the Lease does not exist. Any other 404, such as a proxy's, says nothing of it. */
    boolean isAbsent() {
        return status == 404 && body.at("/details/kind").asText("").equals("leases");
    }

    boolean isConflict() {
        return status == 409;
    }

    boolean refusesCredentials() {
        return status == 401 || status == 403;
    }

    String error() {
        return "Kubernetes: "
                + body.path("message").asText("not an answer of its API").replaceAll("\\p{Cc}", " ") + " (HTTP "
                + status + ")";
    }

    JsonNode requireSuccess() throws StoreException {
        if (status / 100 == 2 && body.path("kind").asText("").startsWith("Lease")) {
            return body;
        }
        String message = error();
        if (status >= 500 || status == 408 || status == 429) {
            throw StoreException.temporary(message);
        }
        throw StoreException.permanent(
                status == 403
                        ? message
                                + "; bind a Role that allows get, list, create and update on leases in coordination.k8s.io"
                        : message);
    }
}
