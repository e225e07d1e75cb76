package io.mintmark;

import io.mintmark.internal.result.Results;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a box has done since it was opened. Both maps have an entry for every constant. */
public final class Totals {
    private final Results.Totals fields;

    /** Not API: only Mintmark makes one. */
    public Totals(Results.Totals fields) {
        this.fields = fields;
    }

    /** How many IDs it has minted. */
    public long ids() {
        return fields.ids();
    }

    /** How many calls it has refused, with an entry for every reason. */
    public Map<Refusal.Reason, Long> refusals() {
        return fields.refusals();
    }

    /** How many alarms it has raised, with an entry for every kind. */
    public Map<Alarm.Kind, Long> alarms() {
        return fields.alarms();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Totals that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
