package io.mintmark.recipes;

import io.mintmark.IdSource;
import org.jooq.Field;
import org.jooq.RecordContext;
import org.jooq.RecordListener;

public record JooqIds(IdSource ids) implements RecordListener {
    @Override
    public void insertStart(RecordContext context) {
        Field<Long> id = context.record().field("id", Long.class);
        if (id != null && context.record().get(id) == null) {
            context.record().set(id, ids.nextId());
        }
    }
}
