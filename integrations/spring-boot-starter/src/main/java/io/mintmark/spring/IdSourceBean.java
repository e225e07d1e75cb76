package io.mintmark.spring;

import io.mintmark.IdSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;

/** Looks the bean up at the first use, as only an application with a {@link MintmarkId} needs one. */
final class IdSourceBean {
    private final ObjectProvider<IdSource> beans;
    private volatile @Nullable IdSource found;

    IdSourceBean(ObjectProvider<IdSource> beans) {
        this.beans = beans;
    }

    IdSource require() {
        IdSource ids = found;
        if (ids == null) {
            ids = beans.getIfAvailable();
            if (ids == null) {
                throw new SetUpException(
                        "@MintmarkId found no IdSource bean", "Turn the starter on, or define a bean of that type.");
            }
            found = ids;
        }
        return ids;
    }
}
