package io.mintmark.internal.mint;

/**
 * A rule that keeps IDs unique does not hold, which is a bug in Mintmark. The checks are always on. Unlike any other
 * error, this one is not retried: it stops the box for good.
 */
public final class BrokenInvariant extends AssertionError {
    private static final long serialVersionUID = 1;

    private BrokenInvariant(String rule) {
        super("broken invariant: " + rule);
    }

    public static void check(boolean holds, String rule) {
        if (!holds) {
            throw new BrokenInvariant(rule);
        }
    }
}
