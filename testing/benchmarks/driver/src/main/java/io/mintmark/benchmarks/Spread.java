package io.mintmark.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What one figure was in each round. */
record Spread(List<Double> values) {
    double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double least() {
        return Collections.min(values);
    }

    double most() {
        return Collections.max(values);
    }

    /** Divides round by round, so that a slow spell of the machine cancels out. */
    Spread over(Spread other) {
        return new Spread(IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) / other.values.get(i))
                .toList());
    }

    Spread over(double divisor) {
        return new Spread(values.stream().map(value -> value / divisor).toList());
    }

    static String text(double value) {
        return new BigDecimal(value)
                .round(new MathContext(3))
                .setScale(4, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    @Override
    public String toString() {
        return text(median())
                + (text(least()).equals(text(most())) ? "" : " (" + text(least()) + " to " + text(most()) + ")");
    }
}
