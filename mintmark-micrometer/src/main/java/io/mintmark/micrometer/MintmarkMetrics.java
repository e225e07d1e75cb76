package io.mintmark.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.mintmark.Alarm;
import io.mintmark.Mintmark;
import io.mintmark.Refusal;
import io.mintmark.Totals;
import java.util.function.ToLongFunction;

/** Reads a box when the meters are polled, so binding it adds nothing to the cost of an ID. */
public final class MintmarkMetrics implements MeterBinder {
    private final Mintmark box;

    public MintmarkMetrics(Mintmark box) {
        this.box = box;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        counter("mintmark.ids", Totals::ids).description("IDs minted").register(registry);
        for (Refusal.Reason reason : Refusal.Reason.values()) {
            counter("mintmark.refusals", totals -> totals.refusals().getOrDefault(reason, 0L))
                    .tag("reason", reason.toString())
                    .description("Calls that were refused")
                    .register(registry);
        }
        for (Alarm.Kind kind : Alarm.Kind.values()) {
            counter("mintmark.alarms", totals -> totals.alarms().getOrDefault(kind, 0L))
                    .tag("kind", kind.toString())
                    .description("Episodes of trouble")
                    .register(registry);
        }
        Gauge.builder("mintmark.ready", box, it -> it.status().ready() ? 1 : 0)
                .description("1 while the box can mint")
                .register(registry);
        Gauge.builder("mintmark.node.ids.held", box, it -> it.status().nodeIds().size())
                .description("Node ids that the box holds")
                .register(registry);
        TimeGauge.builder("mintmark.lease.remaining", box, MILLISECONDS, it ->
                        (double) it.status().leaseRemaining().toMillis())
                .description("How long the box could go on with no renewal")
                .register(registry);
    }

    private FunctionCounter.Builder<Mintmark> counter(String name, ToLongFunction<Totals> total) {
        return FunctionCounter.builder(name, box, it -> (double) total.applyAsLong(it.totals()));
    }
}
