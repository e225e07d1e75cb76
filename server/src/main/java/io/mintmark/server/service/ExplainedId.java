package io.mintmark.server.service;

import io.mintmark.DecodedId;
import io.mintmark.IdWarning;
import io.mintmark.Layout;
import java.time.Instant;
import java.util.List;

/** An ID's fields, with the reasons to doubt them today. */
public record ExplainedId(DecodedId id, List<IdWarning> warnings) {
    public static ExplainedId of(long id, Layout layout) {
        DecodedId decoded = layout.decode(id);
        return new ExplainedId(decoded, IdWarning.of(decoded, layout, now()));
    }

    /** The time against which IDs are judged. No ID is made from it. */
    public static Instant now() {
        return Instant.now();
    }
}
