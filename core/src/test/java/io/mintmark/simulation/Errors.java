package io.mintmark.simulation;

import io.mintmark.internal.clock.Clock;
import java.util.random.RandomGenerator;

/** Cuts a step of the lease logic short, as a full heap would, where it uses its clock, its chance or its observer. */
final class Errors {
    static final class Injected extends Error {
        private static final long serialVersionUID = 1;

        Injected() {
            super("injected", null, false, false);
        }
    }

    private final World world;
    private boolean inStep;
    private int errorsLeft;
    private long usesLeft;

    Errors(World world) {
        this.world = world;
    }

    /** A few errors are to come, some so close together that they hit the recovery. */
    void arm() {
        errorsLeft = world.random.nextInt(1, 6);
        usesLeft = world.random.nextInt(60);
    }

    /** Returns the error that cut the step short, or null. */
    Injected during(Runnable step) {
        inStep = true;
        try {
            step.run();
            return null;
        } catch (Injected e) {
            return e;
        } finally {
            inStep = false;
        }
    }

    void mayStrike() {
        if (inStep && world.faulty && errorsLeft > 0 && usesLeft-- == 0) {
            errorsLeft--;
            usesLeft = world.span(60);
            world.saw(Sight.ERROR_INSIDE_A_STEP);
            throw new Injected();
        }
    }

    RandomGenerator random() {
        return () -> {
            mayStrike();
            return world.random.nextLong();
        };
    }

    Clock around(Clock clock) {
        return new Clock() {
            @Override
            public long wallMillis() {
                mayStrike();
                return clock.wallMillis();
            }

            @Override
            public long monotonicNanos() {
                return clock.monotonicNanos();
            }
        };
    }
}
