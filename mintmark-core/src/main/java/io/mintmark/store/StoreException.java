package io.mintmark.store;

/** A call to a store failed. The message reaches logs and users, so it must hold no secret. */
public final class StoreException extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean permanent;

    private StoreException(String message, boolean permanent) {
        super(message);
        this.permanent = permanent;
    }

    /** A failure that may pass by itself, such as a time-out. A starting box waits for it to pass. */
    public static StoreException temporary(String message) {
        return new StoreException(message, false);
    }

    /** A failure that somebody has to mend, such as a wrong password. A starting box gives up; a running one retries. */
    public static StoreException permanent(String message) {
        return new StoreException(message, true);
    }

    public boolean isPermanent() {
        return permanent;
    }
}
