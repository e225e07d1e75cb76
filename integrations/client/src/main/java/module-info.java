/** Gets IDs from a fleet of boxes, with failover. */
module io.mintmark.client {
    requires transitive io.mintmark;
    requires static org.jspecify;
    requires com.google.gson;

    exports io.mintmark.client;
}
