package io.mintmark.spring;

/** The properties give no source of IDs that works. */
final class SetUpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The builders name options as the command line does; here they are properties. */
    SetUpException(String problem) {
        super(problem.replaceAll("(?<!mintmark init )--(?!auto-compaction)(?=[a-z])", "mintmark."));
    }
}
