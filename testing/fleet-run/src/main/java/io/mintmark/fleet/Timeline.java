package io.mintmark.fleet;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws a run as SVG: IDs a second by box, latency below, and the faults across both. */
final class Timeline {
    private static final List<String> COLOURS = List.of("#1f6fb5", "#8fc1e8", "#d9730d", "#f5c48a", "#999999");
    private static final int LEFT = 64;
    private static final int WIDTH = 860;
    private static final int RATE_TOP = 56;
    private static final int LATENCY_TOP = 252;
    private static final int HEIGHT = 156;
    private static final int BOTTOM = LATENCY_TOP + HEIGHT;

    private final Findings run;
    private final StringBuilder svg = new StringBuilder();

    private Timeline(Findings run) {
        this.run = run;
    }

    static String draw(Findings run) {
        Timeline picture = new Timeline(run);
        picture.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 944 530' font-family='sans-serif' font-size='12' fill='#222'>");
        picture.add("<rect width='944' height='530' fill='white'/>");
        picture.episodes();
        picture.rates();
        picture.latencies();
        for (int second = 0; second < run.seconds(); second += 30) {
            picture.text(picture.x(second), BOTTOM + 16, "middle", second + " s");
        }
        return picture.svg + "</svg>\n";
    }

    private void episodes() {
        for (int i = 0; i < run.episodes.size(); i++) {
            Findings.Episode episode = run.episodes.get(i);
            double left = x(episode.from());
            double right = x(episode.to());
            add(
                    "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='#ececec'/>",
                    left, RATE_TOP - 22, right - left, BOTTOM - RATE_TOP + 22);
            text((left + right) / 2, RATE_TOP - 7, "middle", Integer.toString(i));
            int row = i % 4;
            int column = i / 4;
            text(LEFT + column * 295, BOTTOM + 46 + row * 18, "start", i + " · " + episode.name());
        }
    }

    private void rates() {
        text(LEFT, 22, "start", "IDs a second, by box");
        int[] below = new int[run.seconds()];
        int index = 0;
        for (Map.Entry<String, int[]> host : run.idsByHost().entrySet()) {
            StringJoiner outline = new StringJoiner(" ");
            for (int second = below.length - 1; second >= 0; second--) {
                outline.add(point(second + 1, rateY(below[second]))).add(point(second, rateY(below[second])));
            }
            for (int second = 0; second < below.length; second++) {
                below[second] += host.getValue()[second];
                outline.add(point(second, rateY(below[second]))).add(point(second + 1, rateY(below[second])));
            }
            add("<polygon points='%s' fill='%s'/>", outline, COLOURS.get(index));
            key(index, 22, COLOURS.get(index), host.getKey());
            index++;
        }
        IntStream.of(0, run.load.rate / 2, run.load.rate)
                .forEach(rate -> text(LEFT - 6, rateY(rate) + 4, "end", String.format(Locale.ROOT, "%,d", rate)));
    }

    private void latencies() {
        text(LEFT, LATENCY_TOP - 14, "start", "Latency in each second");
        for (String millis : List.of("0.1", "1", "10", "100", "1000")) {
            double y = latencyY(Double.parseDouble(millis));
            add("<path d='M%d %.1fh%d' stroke='#ccc'/>", LEFT, y, WIDTH);
            text(LEFT - 6, y + 4, "end", millis + " ms");
        }
        curve(0, "median", 0.5, "#2e8b57");
        curve(1, "p99", 0.99, "#222222");
        curve(2, "slowest", 1, "#c0392b");
    }

    private void curve(int index, String name, double quantile, String colour) {
        String points = IntStream.range(0, run.seconds())
                .mapToObj(second -> point(second + 0.5, latencyY(run.latencyMillis(second, quantile))))
                .collect(Collectors.joining(" "));
        add("<polyline points='%s' fill='none' stroke='%s' stroke-width='1.2'/>", points, colour);
        key(index, LATENCY_TOP - 14, colour, name);
    }

    private void key(int index, int y, String colour, String name) {
        int x = LEFT + 200 + index * 80;
        add("<rect x='%d' y='%d' width='10' height='10' fill='%s'/>", x, y - 9, colour);
        text(x + 15, y, "start", name);
    }

    private double x(double seconds) {
        return LEFT + WIDTH * seconds / run.seconds();
    }

    private double rateY(int ids) {
        return RATE_TOP + HEIGHT * (1 - (double) ids / run.load.rate);
    }

    /** Logarithmic, from 0.1 ms to a second. */
    private static double latencyY(double millis) {
        return BOTTOM - HEIGHT * Math.min(4, Math.max(0, Math.log10(millis) + 1)) / 4;
    }

    private String point(double seconds, double y) {
        return String.format(Locale.ROOT, "%.1f,%.0f", x(seconds), y);
    }

    private void text(double x, double y, String anchor, String words) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, words);
    }

    @FormatMethod
    private void add(String element, Object... values) {
        svg.append(String.format(Locale.ROOT, element, values)).append('\n');
    }
}
