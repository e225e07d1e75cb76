package io.mintmark.cli.export;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the repeats among many IDs in 8 bytes each. Equal IDs fall into the same bucket, so each bucket is sorted by
 * itself, and nothing of the whole's size is ever copied.
 */
public final class DuplicateFinder {
    /** How many of the repeated IDs are named. */
    private static final int EXAMPLES = 10;

    private static final int BUCKET_BITS = 10;
    private static final int BLOCK = 1024;

    /**
     * The repeats.
     *
     * @param count an ID seen three times counts twice
     * @param examples the smallest few
     */
    public record Found(long count, List<Long> examples) {
        private Found and(Found other) {
            return new Found(
                    count + other.count,
                    Stream.concat(examples.stream(), other.examples.stream())
                            .sorted()
                            .limit(EXAMPLES)
                            .toList());
        }
    }

    private static final class Bucket {
        private final List<long[]> blocks = new ArrayList<>();
        private long[] block = {};
        private int size;

        void add(long id) {
            if (size % BLOCK == 0) {
                block = new long[BLOCK];
                blocks.add(block);
            }
            block[size++ % BLOCK] = id;
        }

        Found repeats() {
            long[] ids = new long[size];
            for (int i = 0; i < blocks.size(); i++) {
                System.arraycopy(blocks.get(i), 0, ids, i * BLOCK, Math.min(BLOCK, size - i * BLOCK));
            }
            Arrays.sort(ids);
            long count = 0;
            Set<Long> examples = new TreeSet<>();
            for (int i = 1; i < size; i++) {
                if (ids[i] == ids[i - 1]) {
                    count++;
                    if (examples.size() < EXAMPLES) {
                        examples.add(ids[i]);
                    }
                }
            }
            return new Found(count, List.copyOf(examples));
        }
    }

    private final Bucket[] buckets =
            Stream.generate(Bucket::new).limit(1 << BUCKET_BITS).toArray(Bucket[]::new);

    public void add(long id) {
        buckets[(int) ((id * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - BUCKET_BITS))].add(id);
    }

    public Found find() {
        return Stream.of(buckets)
                .parallel()
                .map(Bucket::repeats)
                .reduce(Found::and)
                .orElseThrow();
    }
}
