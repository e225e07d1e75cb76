package io.mintmark.server.service;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The Prometheus page. It is made on a thread of its own, and nothing is set up before the first scrape. */
public final class Metrics implements AutoCloseable {
    private final MintmarkMetrics boxMetrics;
    private final RequestMetrics requestMetrics;
    private final Consumer<MeterRegistry> more;
    private final Rejections rejections;
    private final ExecutorService scraper =
            Executors.newSingleThreadExecutor(work -> new Thread(work, "mintmark-metrics"));
    private @Nullable PrometheusMeterRegistry registry;

    private @Nullable CompletableFuture<String> page;

    /** The server registers its {@code more} meters at the first scrape. */
    public Metrics(Mintmark box, Rejections rejections, RequestMetrics requestMetrics, Consumer<MeterRegistry> more) {
        this.rejections = rejections;
        this.boxMetrics = new MintmarkMetrics(box);
        this.requestMetrics = requestMetrics;
        this.more = more;
    }

    /** Those who ask while a page is being made share it, so that no queue can grow. */
    public synchronized CompletableFuture<String> scrape() {
        if (page == null || page.isDone()) {
            page = CompletableFuture.supplyAsync(
                    () -> {
                        boxMetrics.refresh();
                        return registry().scrape();
                    },
                    scraper);
        }
        return page;
    }

    @Override
    public void close() {
        scraper.shutdown();
    }

    private PrometheusMeterRegistry registry() {
        if (registry == null) {
            registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            boxMetrics.bindTo(registry);
            requestMetrics.bindTo(registry);
            more.accept(registry);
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
