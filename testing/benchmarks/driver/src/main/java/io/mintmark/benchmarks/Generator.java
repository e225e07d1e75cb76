package io.mintmark.benchmarks;

import cn.hutool.core.lang.Snowflake;
import io.hypersistence.tsid.TSID;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.mintmark.Layout;
import io.mintmark.Mintmark;
import io.mintmark.micrometer.MintmarkMetrics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import me.ahoo.cosid.machine.InstanceId;
import me.ahoo.cosid.machine.MachineIdLease;
import me.ahoo.cosid.snowflake.LeasedSnowflakeId;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.agrona.concurrent.SnowflakeIdGenerator;
import org.jspecify.annotations.Nullable;

/** One contender in process. Each has 41 or 42 bits of time above 22 others. */
record Generator(
        LongSupplier next, long epochMillis, @Nullable Mintmark box) implements AutoCloseable {
    private static final int LOW_BITS = 22;
    private static final long EPOCH_MILLIS =
            Instant.parse("2020-01-01T00:00:00Z").toEpochMilli();

    /** Hutool and TSID cannot change their sequence of 12 bits, and only Mintmark has lanes. */
    static Generator open(String name, int sequenceBits, int lanes, Path folder) {
        int nodeBits = LOW_BITS - sequenceBits;
        return switch (name) {
            case "Mintmark" ->
                mintmark(
                        Layout.parse("time=41,node=%d,sequence=%d,epoch=%s"
                                .formatted(nodeBits, sequenceBits, Instant.ofEpochMilli(EPOCH_MILLIS))),
                        lanes,
                        folder);
            case "Agrona" ->
                peer(
                        new SnowflakeIdGenerator(nodeBits, sequenceBits, 1, EPOCH_MILLIS, System::currentTimeMillis)
                                ::nextId);
            case "CosId" -> cosId(nodeBits, sequenceBits);
            case "Hutool" -> new Generator(new Snowflake(1, 1)::nextId, Snowflake.DEFAULT_TWEPOCH, null);
            case "TSID" -> {
                TSID.Factory factory = TSID.Factory.builder()
                        .withNode(1)
                        .withRandom(new Random())
                        .build();
                yield peer(() -> factory.generate().toLong());
            }
            case "clock" -> new Generator(System::currentTimeMillis, 0, null);
            case "clock and CAS" -> {
                AtomicLong word = new AtomicLong();
                yield peer(() -> word.compareAndExchange(word.get(), System.currentTimeMillis()));
            }
            default -> throw new IllegalArgumentException("there is no generator named " + name);
        };
    }

    /** A box with its lease renewal and its metrics on. */
    static Generator mintmark(Layout layout, int lanes, Path folder) {
        Mintmark box = Mintmark.builder()
                .layout(layout)
                .lanes(lanes)
                .registry("file:" + folder)
                .open();
        new MintmarkMetrics(box).bindTo(new SimpleMeterRegistry());
        return new Generator(box::nextId, layout.epoch().toEpochMilli(), box);
    }

    /** How far a new ID is dated after a reading of the clock that follows it. */
    long aheadMillis() {
        long datedMillis = (next.getAsLong() >>> LOW_BITS) + epochMillis;
        return Math.max(0, datedMillis - System.currentTimeMillis());
    }

    @Override
    public void close() {
        if (box != null) {
            box.close();
        }
    }

    private static Generator cosId(int nodeBits, int sequenceBits) {
        MachineIdLease lease = new MachineIdLease("bench", InstanceId.of("bench", false), Duration.ofMinutes(5));
        lease.renew(System.currentTimeMillis());
        return peer(new LeasedSnowflakeId(
                new MillisecondSnowflakeId(EPOCH_MILLIS, 41, nodeBits, sequenceBits, 1), lease)::generate);
    }

    private static Generator peer(LongSupplier next) {
        return new Generator(next, EPOCH_MILLIS, null);
    }
}
