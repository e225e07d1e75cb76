# promtool test rules alerts-test.yml
# Each alert is quiet at 5 minutes, fires at 16, and is quiet again at 35.
rule_files: [alerts.yml]
tests:
  - name: MintmarkClockMovedBack
    interval: 1m
    input_series:
      - {series: 'mintmark_alarms_total{instance="a",kind="clock_moved_back"}', values: 0x9 1x30}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockMovedBack",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockMovedBack",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockMovedBack",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkClockAhead
    interval: 1m
    input_series:
      - {series: 'mintmark_alarms_total{instance="a",kind="clock_ahead"}', values: 0x9 1x30}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockAhead",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockAhead",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockAhead",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkClockSkewed
    interval: 1m
    input_series:
      - {series: 'mintmark_clock_offset_seconds{instance="a"}', values: 0.9x9 -7x10 0x20}
      - {series: 'mintmark_lease_duration_seconds{instance="a"}', values: 30x40}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockSkewed",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockSkewed",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkClockSkewed",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkRenewalsFailing
    interval: 1m
    input_series:
      - {series: 'mintmark_lease_remaining_seconds{instance="a"}', values: 0x5 20x3 10x10 25x20}
      - {series: 'mintmark_lease_duration_seconds{instance="a"}', values: 30x40}
      - {series: 'mintmark_alarms_total{instance="a",kind="renewal_failing"}', values: 0x9 1x30}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRenewalsFailing",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRenewalsFailing",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRenewalsFailing",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkLeaseLost
    interval: 1m
    input_series:
      - {series: 'mintmark_alarms_total{instance="a",kind="lease_lost"}', values: 0x9 1x30}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkLeaseLost",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkLeaseLost",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkLeaseLost",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkRecordWentBackwards
    interval: 1m
    input_series:
      - {series: 'mintmark_alarms_total{instance="a",kind="record_went_backwards"}', values: 0x9 1x30}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRecordWentBackwards",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRecordWentBackwards",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRecordWentBackwards",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkNotReady
    interval: 1m
    input_series:
      - {series: 'mintmark_ready{instance="a"}', values: 1x4 0 1x3 0x10 1x20}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNotReady",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNotReady",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNotReady",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkNodeIdsLow
    interval: 1m
    input_series:
      - {series: 'mintmark_node_ids_free{instance="a"}', values: 51x20 52x20}
      - {series: 'mintmark_node_ids_capacity{instance="a"}', values: 512x40}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNodeIdsLow",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNodeIdsLow",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNodeIdsLow",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkLayoutEnding
    interval: 1m
    input_series:
      - {series: 'mintmark_layout_end_timestamp_seconds{instance="a"}', values: 63072600x20 99000000x20}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkLayoutEnding",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkLayoutEnding",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkLayoutEnding",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
