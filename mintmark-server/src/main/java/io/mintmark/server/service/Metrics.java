package io.mintmark.server.service;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.mintmark.Mintmark;
import io.mintmark.micrometer.MintmarkMetrics;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The Prometheus page. It is made on a thread of its own, and nothing is set up before the first scrape. */
public final class Metrics implements AutoCloseable {
    private final MintmarkMetrics boxMetrics;
    private final Traffic traffic;
    private final IntSupplier connections;
    private final @Nullable Instant certificateEnd;
    private final Rejections rejections;
    private final ExecutorService scraper =
            Executors.newSingleThreadExecutor(work -> new Thread(work, "mintmark-metrics"));
    private @Nullable PrometheusMeterRegistry registry;

    public Metrics(
            Mintmark box,
            Rejections rejections,
            Traffic traffic,
            IntSupplier connections,
            @Nullable Instant certificateEnd) {
        this.rejections = rejections;
        this.boxMetrics = new MintmarkMetrics(box);
        this.traffic = traffic;
        this.connections = connections;
        this.certificateEnd = certificateEnd;
    }

    public CompletableFuture<String> scrape() {
        return CompletableFuture.supplyAsync(
                () -> {
                    boxMetrics.refresh();
                    return registry().scrape();
                },
                scraper);
    }

    @Override
    public void close() {
        scraper.shutdown();
    }

    private PrometheusMeterRegistry registry() {
        if (registry == null) {
            registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            boxMetrics.bindTo(registry);
            traffic.bindTo(registry);
            Gauge.builder("mintmark.connections", connections::getAsInt)
                    .description("Open connections, of all protocols")
                    .register(registry);
            if (certificateEnd != null) {
                Gauge.builder("mintmark.certificate.end.timestamp", certificateEnd::getEpochSecond)
                        .baseUnit("seconds")
                        .description("The Unix time at which the box's certificate expires")
                        .register(registry);
            }
            for (Rejections.Cause cause : Rejections.Cause.values()) {
                FunctionCounter.builder("mintmark.rejections", rejections, it -> (double) it.total(cause))
                        .tag("cause", cause.name().toLowerCase(Locale.ROOT))
                        .description("Callers turned away before they reached the mint")
                        .register(registry);
            }
            new JvmMemoryMetrics().bindTo(registry);
            new JvmThreadMetrics().bindTo(registry);
            new FileDescriptorMetrics().bindTo(registry);
            new UptimeMetrics().bindTo(registry);
        }
        return registry;
    }
}
