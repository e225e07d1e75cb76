package io.mintmark.spring;

import io.mintmark.Mintmark;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.ReadinessState;

/**
 * The application's own availability, except that it is not ready while its box cannot mint. This way the readiness
 * probe needs no health group to be set, and liveness is left alone.
 */
final class Readiness extends ApplicationAvailabilityBean {
    private final ObjectProvider<ManagedIds> ids;

    Readiness(ObjectProvider<ManagedIds> ids) {
        this.ids = ids;
    }

    @Override
    public <S extends AvailabilityState> @Nullable AvailabilityChangeEvent<S> getLastChangeEvent(Class<S> type) {
        AvailabilityChangeEvent<S> last = super.getLastChangeEvent(type);
        if (last == null || last.getState() != ReadinessState.ACCEPTING_TRAFFIC) {
            return last;
        }
        Mintmark box = ManagedIds.boxOf(ids);
        return box == null || box.status().ready()
                ? last
                : new AvailabilityChangeEvent<>(box, type.cast(ReadinessState.REFUSING_TRAFFIC));
    }
}
