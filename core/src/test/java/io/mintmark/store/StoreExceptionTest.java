package io.mintmark.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreExceptionTest {
    @Test
    void aDeadlineKeepsWhatTheCallThrew() {
        RuntimeException cause = new IllegalStateException("no route to https://db:5432/ids");
        assertThatThrownBy(() -> Deadline.within(Duration.ofMinutes(1), () -> {
                    throw cause;
                }))
                .isInstanceOf(StoreException.class)
                .cause()
                .isSameAs(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "no driver for jdbc:postgresql://db/ids?user=me&password=a hunter2",
                "no driver for jdbc:mysql://me:hunter2@db/ids",
                "no driver for jdbc:mysql://me:hunter2pwd=x@db/ids",
                "no driver for jdbc:mysql://db:1/ids?password=x@hunter2",
                "no driver near 'trustCertificateKeyStorePassword=hunter2'"
            })
    void noPasswordIsShownWhereverTheCauseHoldsIt(String text) {
        IOException leaking = new IOException(text);
        Exception suppressing = new Exception("closing failed");
        suppressing.addSuppressed(leaking);
        for (Throwable cause : new Throwable[] {leaking, new Exception("wrapped", leaking), suppressing}) {
            assertThat(Throwables.getStackTrace(StoreException.permanent(text, cause)))
                    .contains("no driver", "Caused by")
                    .doesNotContain("hunter2");
        }
        assertThat(StoreException.temporary("failed", leaking).getCause().getStackTrace())
                .isEqualTo(leaking.getStackTrace());
    }

    @Test
    void causesThatFormALoopEnd() {
        Exception first = new Exception("first");
        first.initCause(new Exception("second", first));
        assertThat(StoreException.temporary("failed", first)).hasStackTraceContaining("second");
    }
}
