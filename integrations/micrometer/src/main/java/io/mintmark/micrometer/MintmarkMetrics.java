package io.mintmark.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.mintmark.Alarm;
import io.mintmark.Era;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Registry;
import io.mintmark.Status;
import io.mintmark.Totals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Reads a box when the meters are polled, so binding it adds nothing to the cost of an ID. */
public final class MintmarkMetrics implements MeterBinder {
    private static final Duration LISTING_AGE = Duration.ofMinutes(1);
    private static final long LISTING_TIMEOUT_MILLIS = 1000;

    private final Supplier<@Nullable Mintmark> current;
    private final List<MultiGauge> info = new CopyOnWriteArrayList<>();

    public MintmarkMetrics(Mintmark box) {
        this(() -> box);
    }

    /** For an application that closes its box and opens another. While there is none, counters are 0 and gauges NaN. */
    public MintmarkMetrics(Supplier<@Nullable Mintmark> current) {
        this.current = current;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        info.add(MultiGauge.builder("mintmark.info")
                .description("1, with the box's version, registry, era and data centre")
                .register(registry));
        refresh();
        counter(registry, "mintmark.ids", "IDs minted", Totals::ids);
        for (Refusal.Reason reason : Refusal.Reason.values()) {
            counter(
                    registry,
                    "mintmark.refusals",
                    "Calls that were refused",
                    totals -> totals.refusals().getOrDefault(reason, 0L),
                    "reason",
                    reason.toString());
        }
        for (Alarm.Kind kind : Alarm.Kind.values()) {
            counter(
                    registry,
                    "mintmark.alarms",
                    "Alarms raised",
                    totals -> totals.alarms().getOrDefault(kind, 0L),
                    "kind",
                    kind.toString());
        }
        gauge(registry, "mintmark.ready", "1 while the box can mint", box -> {
            refresh(); // Micrometer has no hook before a poll, so the next one shows the change.
            return box.status().ready() ? 1 : 0;
        });
        gauge(
                registry,
                "mintmark.node.ids.held",
                "Node ids that the box holds",
                box -> box.status().nodeIds().size());
        time(
                registry,
                "mintmark.lease.remaining",
                "How long the box could go on with no renewal",
                box -> millis(box.status().leaseRemaining()));
        time(
                registry,
                "mintmark.lease.duration",
                "The whole length of a lease",
                box -> millis(box.status().lease()));
        time(
                registry,
                "mintmark.clock.offset",
                "How far the box's clock is ahead of the store's",
                box -> millis(box.status().clockOffset()));
        time(registry, "mintmark.layout.end.timestamp", "The Unix time at which the layout ends", box ->
                (double) box.layout().end().toEpochMilli());
        gauge(
                registry,
                "mintmark.node.ids.capacity",
                "Node ids that the data centre owns",
                box -> box.layout().nodeIdsPerDatacenter());
        gauge(
                registry,
                "mintmark.node.ids.free",
                "Node ids of the data centre that can be claimed",
                box -> listed(box, nodes -> nodes.free().values().iterator().next()));
        gauge(
                registry,
                "mintmark.node.ids.corrupt",
                "Node ids of the data centre whose records cannot be read",
                box -> listed(box, nodes -> nodes.corrupt().size()));
        gauge(
                registry,
                "mintmark.node.ids.reserved",
                "Node ids of the data centre that are kept for another generator",
                box -> listed(
                        box,
                        nodes -> nodes.inUse().stream()
                                .filter(Registry.Node::reserved)
                                .count()));
    }

    /** Brings the labels of {@code mintmark.info} up to date. Each poll of the meters does so for the next. */
    public void refresh() {
        Mintmark box = current.get();
        Status status = box == null ? null : box.status();
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        if (status != null && status.registryId() != null && status.era() != null) {
            Era era = status.era();
            Tags tags = Tags.of(
                    "version", Mintmark.version(),
                    "registry", status.registryId(),
                    "era", era.move() == null ? era.name() : "move-" + era.move(),
                    "datacenter", Integer.toString(status.datacenter()));
            rows.add(MultiGauge.Row.of(tags, 1));
        }
        info.forEach(gauge -> gauge.register(rows));
    }

    private static double millis(@Nullable Duration duration) {
        return duration == null ? Double.NaN : (double) duration.toMillis();
    }

    /** A registry that is down must not hold up the scrape that says so. */
    private static double listed(Mintmark box, ToLongFunction<Registry.Nodes> count) {
        return box.nodes(LISTING_AGE)
                .handle((nodes, failure) -> nodes == null ? Double.NaN : (double) count.applyAsLong(nodes))
                .completeOnTimeout(Double.NaN, LISTING_TIMEOUT_MILLIS, MILLISECONDS)
                .join();
    }

    private void counter(
            MeterRegistry registry, String name, String description, ToLongFunction<Totals> total, String... tags) {
        // A meter holds its object weakly. The registry is one that lives as long as the meter.
        FunctionCounter.builder(name, registry, unused -> read(box -> total.applyAsLong(box.totals()), 0))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void gauge(MeterRegistry registry, String name, String description, ToDoubleFunction<Mintmark> value) {
        Gauge.builder(name, () -> read(value, Double.NaN))
                .description(description)
                .register(registry);
    }

    private void time(MeterRegistry registry, String name, String description, ToDoubleFunction<Mintmark> millis) {
        TimeGauge.builder(name, () -> read(millis, Double.NaN), MILLISECONDS)
                .description(description)
                .register(registry);
    }

    private double read(ToDoubleFunction<Mintmark> value, double withoutBox) {
        Mintmark box = current.get();
        return box == null ? withoutBox : value.applyAsDouble(box);
    }
}
