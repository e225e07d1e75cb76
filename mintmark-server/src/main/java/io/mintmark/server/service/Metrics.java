package io.mintmark.server.service;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.mintmark.Mintmark;
import io.mintmark.micrometer.MintmarkMetrics;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The Prometheus page. It is made on a thread of its own, and nothing is set up before the first scrape. */
public final class Metrics implements AutoCloseable {
    private final Mintmark box;
    private final Rejections rejections;
    private final ExecutorService scraper =
            Executors.newSingleThreadExecutor(work -> new Thread(work, "mintmark-metrics"));
    private @Nullable PrometheusMeterRegistry registry;

    public Metrics(Mintmark box, Rejections rejections) {
        this.rejections = rejections;
        this.box = box;
    }

    public CompletableFuture<String> scrape() {
        return CompletableFuture.supplyAsync(() -> registry().scrape(), scraper);
    }

    @Override
    public void close() {
        scraper.shutdown();
    }

    private PrometheusMeterRegistry registry() {
        if (registry == null) {
            registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            new MintmarkMetrics(box).bindTo(registry);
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
