package io.mintmark.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mintmark.Mintmark;
import io.mintmark.RegistryException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingLibraryTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStoreWhoseLibraryDoesNotLinkStopsTheBoxWithTheCause(boolean underADeadline) {
        Deadline.Call<Object> failing = () -> {
            throw new NoClassDefFoundError("org/example/Absent");
        };
        Store store = (Store) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "isLocal", "close" -> false;
                    case "toString" -> "a store";
                    default -> underADeadline ? Deadline.within(Duration.ofMinutes(1), failing) : failing.make();
                });

        assertThatThrownBy(Mintmark.builder().store(store).datacenter(0)::open)
                .isInstanceOf(RegistryException.class)
                .hasMessageContainingAll("a library that the store needs is missing", "org/example/Absent")
                .hasMessageNotContaining("gave up");
    }
}
