package io.mintmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AsyncIdTest {
    private static final Layout TWO_IDS_A_MILLISECOND =
            Layout.parse("time=41,node=2,sequence=1,epoch=2020-01-01T00:00:00Z");

    @TempDir
    Path folder;

    @Test
    void callsThatMustWaitReturnAtOnceAndGetTheirIdsLater() {
        try (Mintmark ids = open()) {
            List<CompletableFuture<Long>> calls =
                    Stream.generate(ids::nextIdAsync).limit(200).toList();

            assertThat(calls).anyMatch(call -> !call.isDone());
            assertThat(calls).map(CompletableFuture::join).doesNotHaveDuplicates();
        }
    }

    @Test
    void aRefusalFailsTheFuture() {
        Mintmark ids = open();
        ids.close();

        CompletableFuture<Long> call = ids.nextIdAsync();

        assertThatThrownBy(call::join).hasCauseInstanceOf(IdUnavailableException.class);
    }

    @Test
    void aSourceThatOnlyBlocksIsCalledOnAnotherThread() {
        CompletableFuture<Long> answer = new CompletableFuture<>();
        IdSource blocking = new IdSource() {
            @Override
            public long nextId() {
                return answer.join();
            }

            @Override
            public void nextIds(long[] into) {
                throw new UnsupportedOperationException();
            }
        };

        CompletableFuture<Long> call = blocking.nextIdAsync();
        answer.complete(42L);

        assertThat(call.join()).isEqualTo(42);
    }

    private Mintmark open() {
        return Mintmark.builder()
                .registry("file:" + folder)
                .layout(TWO_IDS_A_MILLISECOND)
                .open();
    }
}
