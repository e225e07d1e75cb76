package io.mintmark.persistence;

import io.mintmark.IdSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;

/** Starts applications that have only one of the frameworks on this class path turned on. */
final class Applications {
    static final long X = 2138787284382666759L;

    @EnableAutoConfiguration
    static class Base {}

    /** Fails whoever would wait for an ID. */
    static class OnlyAsyncIds implements IdSource {
        private final AtomicLong last = new AtomicLong(X);

        @Override
        public CompletableFuture<Long> nextIdAsync() {
            return CompletableFuture.supplyAsync(
                    last::incrementAndGet, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS));
        }

        @Override
        public long nextId() {
            throw new AssertionError("a reactive path asked for an ID in a way that can block");
        }

        @Override
        public void nextIds(long[] into) {
            nextId();
        }
    }

    /** Leaves out the auto-configurations whose names have a match of the pattern. */
    static SpringApplicationBuilder without(String pattern, Class<?>... sources) {
        String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.matches(".*(" + pattern + ").*"))
                .collect(Collectors.joining(","));
        return new SpringApplicationBuilder(Base.class)
                .sources(sources)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.autoconfigure.exclude=" + excluded,
                        "logging.level.root=off",
                        "spring.main.banner-mode=off");
    }

    private Applications() {}
}
