package io.mintmark.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.mintmark.Layout;
import io.mintmark.internal.clock.Clock;
import io.mintmark.internal.mint.Grant;
import io.mintmark.internal.mint.Mint;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJJ_Result;
import org.openjdk.jcstress.infra.results.JJJ_Result;
import org.openjdk.jcstress.infra.results.JJ_Result;

/**
 * An ID here is 8 x millisecond + 2 x node id + sequence, and -1 is none. In millisecond 1, node id 1 has 10 and 11, and
 * node id 2 has 12 and 13. Any outcome that is not listed fails the run.
 */
public final class MintRaces {
    private static final Layout TINY = Layout.parse("time=8,node=2,sequence=1,epoch=1970-01-01T00:00:00Z");
    private static final Grant ONE = new Grant(1, 0, 9);
    private static final Grant TWO = new Grant(2, 0, 9);

    private MintRaces() {}

    private static Mint mint(LongSupplier millis, Grant... grants) {
        Mint mint = new Mint(
                TINY,
                new Clock() {
                    @Override
                    public long wallMillis() {
                        return millis.getAsLong();
                    }

                    @Override
                    public long monotonicNanos() {
                        return 0;
                    }
                },
                0);
        mint.grant(List.of(grants));
        return mint;
    }

    @JCStressTest
    @State
    @Outcome(
            id = {
                "10, 11, 12, 13",
                "10, 12, 11, 13",
                "10, 13, 11, 12",
                "11, 12, 10, 13",
                "11, 13, 10, 12",
                "12, 13, 10, 11"
            },
            expect = ACCEPTABLE,
            desc = "Both lanes are used up, and each thread's IDs rise.")
    public static class TwoMinters {
        private final Mint mint = mint(() -> 1, ONE, TWO);

        @Actor
        public void first(JJJJ_Result result) {
            result.r1 = mint.take(1);
            result.r2 = mint.take(1);
        }

        @Actor
        public void second(JJJJ_Result result) {
            result.r3 = mint.take(1);
            result.r4 = mint.take(1);
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"12, 13, -1", "13, -1, 12", "12, -1, 13"},
            expect = ACCEPTABLE,
            desc = "The old node id was used first, so the lower one has to wait.")
    @Outcome(
            id = {"10, 11, -1", "11, -1, 10", "10, -1, 11"},
            expect = ACCEPTABLE,
            desc = "The new node id was used first, and the old one never.")
    public static class MinterAgainstNewGrants {
        private final Mint mint = mint(() -> 1, TWO);

        @Actor
        public void minter(JJJ_Result result) {
            result.r1 = mint.take(1);
            result.r2 = mint.take(1);
        }

        @Actor
        public void renewer(JJJ_Result result) {
            mint.grant(List.of(ONE));
            result.r3 = mint.take(1);
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"-1, -1, 0", "10, -1, 1", "10, 18, 2"},
            expect = ACCEPTABLE,
            desc = "Close returns the millisecond of the last ID.")
    public static class MinterAgainstClose {
        private final Mint mint = mint(new AtomicLong()::incrementAndGet, ONE);

        @Actor
        public void minter(JJJ_Result result) {
            result.r1 = mint.take(1);
            result.r2 = mint.take(1);
        }

        @Actor
        public void closer(JJJ_Result result) {
            result.r3 = mint.close();
        }
    }

    @JCStressTest
    @State
    @Outcome(id = "10, 12, 13", expect = ACCEPTABLE, desc = "The batch took 10 and 11.")
    @Outcome(id = "11, 10, 12", expect = ACCEPTABLE, desc = "The single call came first, and left the batch one ID.")
    public static class BatchAgainstSingle {
        private final Mint mint = mint(() -> 1, ONE, TWO);

        @Actor
        public void batch(JJJ_Result result) {
            result.r1 = mint.take(2);
        }

        @Actor
        public void single(JJJ_Result result) {
            result.r2 = mint.take(1);
        }

        @Arbiter
        public void next(JJJ_Result result) {
            result.r3 = mint.take(1);
        }
    }

    @JCStressTest
    @State
    @Outcome(
            id = {"10, 18", "18, 10", "26, 18", "18, 26", "10, 26", "26, 10"},
            expect = ACCEPTABLE,
            desc = "A thread whose clock reading is overtaken reads it again.")
    public static class TwoMintersOnATickingClock {
        private final Mint mint = mint(new AtomicLong()::incrementAndGet, ONE);

        @Actor
        public void first(JJ_Result result) {
            result.r1 = mint.take(1);
        }

        @Actor
        public void second(JJ_Result result) {
            result.r2 = mint.take(1);
        }
    }
}
