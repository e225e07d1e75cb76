package io.mintmark.system;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.mintmark.DecodedId;
import io.mintmark.Layout;
import io.mintmark.testkit.BoxProcess;
import io.mintmark.testkit.Http;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Keeps asking a box for IDs, and remembers every answer. */
final class Caller implements AutoCloseable {
    private final Queue<DecodedId> ids = new ConcurrentLinkedQueue<>();
    private final Queue<String> refusals = new ConcurrentLinkedQueue<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> calls;

    Caller(BoxProcess box) {
        this(box, Layout.DEFAULT);
    }

    Caller(BoxProcess box, Layout layout) {
        calls = thread.scheduleWithFixedDelay(
                () -> {
                    Http answer = box.get("/v1/id");
                    if (answer.status() == 200) {
                        ids.add(layout.decode(Long.parseLong(answer.text("id"))));
                    } else {
                        refusals.add(answer.status() == 503 ? answer.text("code") : answer.body());
                    }
                },
                0,
                3,
                MILLISECONDS);
    }

    List<DecodedId> ids() {
        return List.copyOf(ids);
    }

    List<String> refusals() {
        return List.copyOf(refusals);
    }

    /** Also checks what holds for any one box: its IDs strictly increase. */
    @Override
    public void close() {
        assertThat(calls).as("the calls went on to the end").isNotDone();
        thread.shutdownNow();
        assertThat(ids().stream().map(DecodedId::id).toList()).isSorted().doesNotHaveDuplicates();
    }
}
