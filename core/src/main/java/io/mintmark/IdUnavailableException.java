package io.mintmark;

/** A refusal: no ID can be handed out safely now. Try again later, or ask another box. */
public final class IdUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Refusal.Reason reason;
    private final String detail;

    /** Public so that a test double can refuse. */
    public IdUnavailableException(Refusal refusal) {
        super(refusal.toString());
        this.reason = refusal.reason();
        this.detail = refusal.detail();
    }

    /** The kind of refusal. */
    public Refusal.Reason reason() {
        return reason;
    }

    /** The reason and the detail together. */
    public Refusal refusal() {
        return new Refusal(reason, detail);
    }

    /** The message without the reason's code. */
    public String detail() {
        return detail;
    }
}
