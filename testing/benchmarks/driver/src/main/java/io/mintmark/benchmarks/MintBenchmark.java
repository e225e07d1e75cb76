package io.mintmark.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mintmark.testkit.Scratch;
import java.io.IOException;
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

/** Calls a microsecond, which is millions a second. Each contender has a JVM of its own. */
@State(Scope.Benchmark)
@OutputTimeUnit(MICROSECONDS)
@Warmup(iterations = 2, time = 400, timeUnit = MILLISECONDS)
@Measurement(iterations = 1, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls open() first.
public class MintBenchmark {
    static final int BATCH = 100;

    @Param("Mintmark")
    public String name;

    @Param("12")
    public int sequenceBits;

    @Param("1")
    public int lanes;

    private final long[] batch = new long[BATCH];
    private Scratch scratch;
    private Generator generator;

    @Setup
    public void open() throws IOException {
        scratch = Scratch.create();
        generator = Generator.open(name, sequenceBits, lanes, scratch.folder());
    }

    @TearDown
    public void close() throws IOException {
        generator.close();
        scratch.close();
    }

    @Benchmark
    public long one() {
        return generator.next().getAsLong();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public long[] batch() {
        requireNonNull(generator.box()).nextIds(batch);
        return batch;
    }
}
