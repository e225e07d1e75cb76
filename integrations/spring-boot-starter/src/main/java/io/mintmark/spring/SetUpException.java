package io.mintmark.spring;

import org.jspecify.annotations.Nullable;

/** The application is set up in a way that gives no IDs, or could give duplicates. */
final class SetUpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String problem;
    final @Nullable String remedy;

    SetUpException(String problem) {
        super(problem);
        this.problem = problem;
        this.remedy = null;
    }

    /** For a problem that another source of IDs would not solve. The remedy is in whole sentences. */
    SetUpException(String problem, String remedy) {
        super(problem + ". " + remedy);
        this.problem = problem;
        this.remedy = remedy;
    }
}
