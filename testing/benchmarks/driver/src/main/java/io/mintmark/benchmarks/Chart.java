package io.mintmark.benchmarks;

import java.util.List;
import java.util.function.DoubleToIntFunction;

/** Draws each result against its target, on a scale of ratios: right of the line is better. */
final class Chart {
    private static final int ROW = 20;
    private static final int TOP = 50;
    private static final int TARGET_X = 570;
    private static final int PIXELS_PER_DOUBLING = 110;

    private Chart() {}

    static String of(List<Comparison> targets) {
        int bottom = TOP + targets.size() * ROW;
        StringBuilder svg = new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="960" height="%d" font-family="sans-serif" font-size="12" fill="#222">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="10" y="22" font-size="14" font-weight="bold">Each result against its target: the median, and the range of the rounds</text>
                """.formatted(bottom + 10));
        List<String> marks = List.of("half", "target", "twice", "4 times or more");
        for (int i = 0; i < marks.size(); i++) {
            int x = x(Math.pow(2, i - 1));
            svg.append("<path d=\"M%d %dV%d\" stroke=\"%s\"/><text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s</text>\n"
                    .formatted(x, TOP, bottom, x == TARGET_X ? "#222" : "#ddd", x, TOP - 6, marks.get(i)));
        }
        for (int i = 0; i < targets.size(); i++) {
            svg.append(row(targets.get(i), TOP + i * ROW + ROW / 2));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String row(Comparison row, int y) {
        Spread measured = row.measured();
        // A figure of 0 against a target of 0 is on the line.
        DoubleToIntFunction place = value -> x(value == row.target() ? 1 : row.margin(value));
        return """
                <g transform="translate(0 %d)" color="%s"><text x="10" y="4">%s</text>\
                <path d="M%d 0H%d" stroke="currentColor" stroke-width="2"/><circle cx="%d" r="4" fill="currentColor"/>\
                <text x="810" y="4" fill="currentColor">%s, %s %s</text></g>
                """.formatted(
                        y,
                        row.holds() ? "#0f7a55" : "#c02b2b",
                        row.what(),
                        place.applyAsInt(measured.least()),
                        place.applyAsInt(measured.most()),
                        place.applyAsInt(measured.median()),
                        Spread.text(measured.median()),
                        row.holds() ? "held" : "missed",
                        row.goal());
    }

    private static int x(double margin) {
        return TARGET_X
                + (int) Math.round(PIXELS_PER_DOUBLING * Math.max(-1, Math.min(2, Math.log(margin) / Math.log(2))));
    }
}
