package io.mintmark.benchmarks;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.micrometer.MintmarkMetrics;
import io.mintmark.testkit.Scratch;
import java.io.IOException;
import org.agrona.concurrent.SnowflakeIdGenerator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** IDs a microsecond, which is millions a second, through the public API with the keeper and the metrics on. */
@OutputTimeUnit(MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(value = 1, jvmArgsAppend = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED")
public class MintBenchmark {
    private static final int BATCH = 1000;

    /** A box on a file registry of its own. */
    @State(Scope.Benchmark)
    @SuppressWarnings("NullAway.Init") // JMH calls open() first.
    public abstract static class Box {
        Mintmark ids;
        private Scratch scratch;

        abstract Mintmark.Builder builder();

        @Setup
        public void open() throws IOException {
            scratch = Scratch.create();
            ids = builder().registry("file:" + scratch.folder()).open();
            new MintmarkMetrics(ids).bindTo(new SimpleMeterRegistry());
        }

        @TearDown
        public void close() throws IOException {
            ids.close();
            scratch.close();
        }
    }

    /** The default layout, whose sequence caps each lane at 4.096 million IDs a second. */
    public static class Lanes extends Box {
        @Param({"1", "4", "8"})
        public int lanes;

        @Override
        Mintmark.Builder builder() {
            return Mintmark.builder().lanes(lanes);
        }
    }

    /** A sequence too long to use up, which shows the cost of a call. */
    public static class Uncapped extends Box {
        @Override
        Mintmark.Builder builder() {
            return Mintmark.builder().layout(Layout.parse("time=41,node=2,sequence=20,epoch=2020-01-01T00:00:00Z"));
        }
    }

    /** Agrona's generator with the same two layouts. */
    @State(Scope.Benchmark)
    public static class Agrona {
        final SnowflakeIdGenerator standard = new SnowflakeIdGenerator(1);
        final SnowflakeIdGenerator uncapped = new SnowflakeIdGenerator(2, 20, 1, 0, System::currentTimeMillis);
    }

    /** A thread's own array. */
    @State(Scope.Thread)
    public static class Batch {
        final long[] ids = new long[BATCH];
    }

    @Benchmark
    public long mintmark(Lanes box) {
        return box.ids.nextId();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public long[] mintmarkBatch(Lanes box, Batch batch) {
        box.ids.nextIds(batch.ids);
        return batch.ids;
    }

    @Benchmark
    public long mintmarkUncapped(Uncapped box) {
        return box.ids.nextId();
    }

    @Benchmark
    public long agrona(Agrona agrona) {
        return agrona.standard.nextId();
    }

    @Benchmark
    public long agronaUncapped(Agrona agrona) {
        return agrona.uncapped.nextId();
    }

    @Benchmark
    public long clock() {
        return System.currentTimeMillis();
    }
}
