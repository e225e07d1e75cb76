package io.mintmark.benchmarks;

/** A figure or a ratio beside its target, which is NaN if it has none. */
record Comparison(String what, Spread measured, boolean moreIsBetter, double target) {
    boolean hasTarget() {
        return !Double.isNaN(target);
    }

    /** How many times over a value meets the target. */
    double margin(double value) {
        return moreIsBetter ? value / target : target / value;
    }

    boolean holds() {
        return moreIsBetter ? measured.median() >= target : measured.median() <= target;
    }

    String goal() {
        return (moreIsBetter ? "≥ " : "≤ ") + Spread.text(target);
    }
}
