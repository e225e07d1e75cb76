# Prometheus rules. Each alert has an entry in docs/runbook.md.
groups:
  - name: mintmark
    rules:
      - alert: MintmarkClockMovedBack
        expr: increase(mintmark_alarms_total{kind="clock_moved_back"}[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The clock of {{ $labels.instance }} stepped back"
          runbook: docs/runbook.md#mintmarkclockmovedback
      - alert: MintmarkClockAhead
        expr: increase(mintmark_alarms_total{kind="clock_ahead"}[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The clock of {{ $labels.instance }} is far ahead of the store's"
          runbook: docs/runbook.md#mintmarkclockahead
      - alert: MintmarkClockSkewed
        expr: abs(mintmark_clock_offset_seconds) > mintmark_lease_duration_seconds / 6 + 1
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "The clock of {{ $labels.instance }} and the store's are drifting apart"
          runbook: docs/runbook.md#mintmarkclockskewed
      - alert: MintmarkRenewalsFailing
        expr: >-
          mintmark_lease_remaining_seconds < mintmark_lease_duration_seconds / 2
          and ignoring (kind) mintmark_alarms_total{kind="renewal_failing"} > 0
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot renew its lease"
          runbook: docs/runbook.md#mintmarkrenewalsfailing
      - alert: MintmarkLeaseLost
        expr: increase(mintmark_alarms_total{kind="lease_lost"}[10m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} lost its lease"
          runbook: docs/runbook.md#mintmarkleaselost
      - alert: MintmarkRecordWentBackwards
        expr: increase(mintmark_alarms_total{kind="record_went_backwards"}[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "The store of {{ $labels.instance }} lost a confirmed write"
          runbook: docs/runbook.md#mintmarkrecordwentbackwards
      - alert: MintmarkNotReady
        expr: mintmark_ready == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot mint"
          runbook: docs/runbook.md#mintmarknotready
      - alert: MintmarkNodeIdsLow
        expr: mintmark_node_ids_free < mintmark_node_ids_capacity / 10
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "The data centre of {{ $labels.instance }} is running out of node ids"
          runbook: docs/runbook.md#mintmarknodeidslow
      - alert: MintmarkLayoutEnding
        expr: mintmark_layout_end_timestamp_seconds - time() < 2 * 365 * 86400
        labels: {severity: ticket}
        annotations:
          summary: "The layout of {{ $labels.instance }} ends within two years"
          runbook: docs/runbook.md#mintmarklayoutending
