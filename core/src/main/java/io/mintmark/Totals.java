package io.mintmark;

import java.util.Map;

/** What a box has done since it was opened. Both maps have an entry for every constant. */
public record Totals(long ids, Map<Refusal.Reason, Long> refusals, Map<Alarm.Kind, Long> alarms) {}
