package io.mintmark.spring;

import io.mintmark.IdSource;
import io.mintmark.IdUnavailableException;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Status;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.core.SpringProperties;

/**
 * The {@link IdSource} bean. It holds nothing while it is stopped, because a CRaC checkpoint would clone the lease into
 * every restored copy. When the context closes it lasts until it is destroyed, which is after the beans that use it
 * and before the database that it uses.
 */
final class ManagedIds implements IdSource, SmartLifecycle, DisposableBean, ApplicationListener<ContextClosedEvent> {
    private static final Log LOG = LogFactory.getLog("io.mintmark");
    private static final Refusal STOPPED = new Refusal(Refusal.Reason.NO_LEASE, "the application is stopped");

    private enum State {
        NEW,
        RUNNING,
        STOPPED
    }

    private final Sources sources;
    private final ApplicationContext context;
    // That checkpoint comes before any bean has started, so nothing is stopped for it.
    private final boolean checkpointOnRefresh =
            "onRefresh".equalsIgnoreCase(SpringProperties.getProperty("spring.context.checkpoint"));

    private volatile State state = State.NEW;
    private volatile boolean closing;
    private volatile Sources.@Nullable Open open;
    private volatile @Nullable Mintmark latestBox;

    ManagedIds(Sources sources, ApplicationContext context) {
        this.sources = sources;
        this.context = context;
    }

    @Override
    public long nextId() {
        Sources.Open source = open;
        if (source != null) {
            return source.ids().nextId();
        }
        long[] id = new long[1];
        beforeStart(id);
        return id[0];
    }

    @Override
    public void nextIds(long[] into) {
        Sources.Open source = open;
        if (source != null) {
            source.ids().nextIds(into);
        } else {
            beforeStart(into);
        }
    }

    @Override
    public CompletableFuture<Long> nextIdAsync() {
        Sources.Open source = open;
        // Before the start, the call has to claim a lease first, and that blocks.
        return source != null ? source.ids().nextIdAsync() : IdSource.super.nextIdAsync();
    }

    /** The box that mints, or last did; null before the first, and if IDs come from servers or are only for tests. */
    @Nullable
    Mintmark box() {
        return latestBox;
    }

    /** Also null if a test has replaced the bean with a mock. */
    static @Nullable Mintmark boxOf(ObjectProvider<ManagedIds> bean) {
        ManagedIds ids = bean.getIfAvailable();
        return ids == null ? null : ids.box();
    }

    @Override
    public synchronized void start() {
        acquire();
        state = State.RUNNING;
    }

    @Override
    public void stop() {
        if (!closing) {
            destroy();
        }
    }

    @Override
    public boolean isRunning() {
        return state == State.RUNNING;
    }

    /** First to start and last to stop. */
    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            closing = true;
        }
    }

    @Override
    public synchronized void destroy() {
        state = State.STOPPED;
        Sources.Open source = open;
        open = null;
        if (source == null) {
            return;
        }
        Mintmark box = source.box();
        Status last = box != null ? box.status() : null;
        source.close();
        if (last != null && closing) {
            // The box's own line goes through java.util.logging, which the JVM's shutdown has silenced by now.
            LOG.info("stopped minting with node ids " + last.nodeIds() + " as " + last.holder());
        }
    }

    /** Serves a bean that needs IDs while it is being created. */
    private synchronized void beforeStart(long[] into) {
        if (state == State.STOPPED) {
            throw new IdUnavailableException(STOPPED);
        }
        if (checkpointOnRefresh && state == State.NEW) {
            try (Sources.Open brief = sources.open()) {
                brief.ids().nextIds(into);
            }
        } else {
            acquire().nextIds(into);
        }
    }

    private IdSource acquire() {
        Sources.Open source = Objects.requireNonNullElseGet(open, sources::open);
        latestBox = source.box();

        open = source;
        return source.ids();
    }
}
