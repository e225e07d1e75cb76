package io.mintmark.server;

import io.mintmark.server.net.Network;
import io.mintmark.server.service.IdService;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;

/** Sends a box's idle callers away, once, when it has been unable to mint for a second. A refusal does so for the rest. */
final class ConnectionShedder implements Runnable {
    static final Duration PERIOD = Duration.ofMillis(100);
    private static final Logger LOG = System.getLogger("io.mintmark");
    private static final int RUNS_BEFORE_SHEDDING = 10;

    private final IdService service;
    private final Network network;
    private long unreadyRuns;

    ConnectionShedder(IdService service, Network network) {
        this.service = service;
        this.network = network;
    }

    @Override
    public void run() {
        unreadyRuns = service.checkCanMint() ? 0 : unreadyRuns + 1;
        if (unreadyRuns == RUNS_BEFORE_SHEDDING && network.connectionCount() > 0) {
            LOG.log(Level.INFO, "closing connections, so that callers try another box");
            network.shed();
        }
    }
}
