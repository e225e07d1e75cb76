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
      - alert: MintmarkRegistrySplit
        expr: count by (job, datacenter) (count by (job, datacenter, registry, era) (mintmark_info)) > 1
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The boxes of data centre {{ $labels.datacenter }} use more than one registry"
          runbook: docs/runbook.md#mintmarkregistrysplit
      - alert: MintmarkNoReadyBox
        expr: >-
          absent(mintmark_ready == 1)
          or max by (job) (max_over_time(mintmark_ready[1d])) unless max by (job) (mintmark_ready == 1)
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "No box can mint"
          runbook: docs/runbook.md#mintmarknoreadybox
      - alert: MintmarkRecordCorrupt
        expr: mintmark_node_ids_corrupt > 0
        labels: {severity: ticket}
        annotations:
          summary: "The registry of {{ $labels.instance }} has a corrupt record"
          runbook: docs/runbook.md#mintmarkrecordcorrupt
      - alert: MintmarkCertificateEnding
        expr: mintmark_certificate_end_timestamp_seconds - time() < 14 * 86400
        labels: {severity: ticket}
        annotations:
          summary: "The certificate of {{ $labels.instance }} expires within two weeks"
          runbook: docs/runbook.md#mintmarkcertificateending
      - alert: MintmarkInternalError
        expr: increase(mintmark_alarms_total{kind="internal_error"}[10m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "A background thread of {{ $labels.instance }} met an error"
          runbook: docs/runbook.md#mintmarkinternalerror
      - alert: MintmarkReloadFailing
        expr: mintmark_reload_failing > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} cannot use its new token or TLS files"
          runbook: docs/runbook.md#mintmarkreloadfailing
