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
  # A failover that one scrape sees half done; then a live copy in data centre 0, and a second registry in 1.
  - name: MintmarkRegistrySplit
    interval: 1m
    input_series:
      - {series: 'mintmark_info{job="ids",instance="a",datacenter="0",registry="r",era="1"}', values: 1x4 stale}
      - {series: 'mintmark_info{job="ids",instance="a",datacenter="0",registry="r",era="2"}', values: _x5 1x35}
      - {series: 'mintmark_info{job="ids",instance="b",datacenter="0",registry="r",era="1"}', values: 1x5 stale}
      - {series: 'mintmark_info{job="ids",instance="b",datacenter="0",registry="r",era="2"}', values: _x6 1x34}
      - {series: 'mintmark_info{job="ids",instance="c",datacenter="0",registry="r",era="3"}', values: _x10 1x10 stale}
      - {series: 'mintmark_info{job="ids",instance="d",datacenter="1",registry="s",era="4"}', values: 1x40}
      - {series: 'mintmark_info{job="ids",instance="e",datacenter="1",registry="t",era="5"}', values: _x10 1x10 stale}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRegistrySplit",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRegistrySplit",severity="page"}) or vector(0)', exp_samples: [{value: 2}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRegistrySplit",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  # The boxes of one job are dead, and leave no series, while another job lives.
  - name: MintmarkNoReadyBox
    interval: 1m
    input_series:
      - {series: 'mintmark_ready{job="ids",instance="a"}', values: 1x9 stale _x19 1x10}
      - {series: 'mintmark_ready{job="ids",instance="b"}', values: 0x9 stale}
      - {series: 'mintmark_ready{job="other",instance="c"}', values: 1x40}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNoReadyBox",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNoReadyBox",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNoReadyBox",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  # No box was ever seen.
  - name: MintmarkNoReadyBox
    interval: 1m
    input_series:
      - {series: 'mintmark_ready{job="ids",instance="a"}', values: _x20 1x20}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNoReadyBox",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNoReadyBox",severity="page"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkNoReadyBox",severity="page"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkRecordCorrupt
    interval: 1m
    input_series:
      - {series: 'mintmark_node_ids_corrupt{instance="a"}', values: 0x9 1x10 0x20}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRecordCorrupt",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRecordCorrupt",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkRecordCorrupt",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkCertificateEnding
    interval: 1m
    input_series:
      - {series: 'mintmark_certificate_end_timestamp_seconds{instance="a"}', values: 1210200x20 9000000x20}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkCertificateEnding",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkCertificateEnding",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkCertificateEnding",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkInternalError
    interval: 1m
    input_series:
      - {series: 'mintmark_alarms_total{instance="a",kind="internal_error"}', values: 0x9 1x30}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkInternalError",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkInternalError",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkInternalError",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
  - name: MintmarkReloadFailing
    interval: 1m
    input_series:
      - {series: 'mintmark_reload_failing{instance="a"}', values: 0x3 1x20 0x20}
    promql_expr_test:
      - {eval_time: 5m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkReloadFailing",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
      - {eval_time: 16m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkReloadFailing",severity="ticket"}) or vector(0)', exp_samples: [{value: 1}]}
      - {eval_time: 35m, expr: 'count(ALERTS{alertstate="firing",alertname="MintmarkReloadFailing",severity="ticket"}) or vector(0)', exp_samples: [{value: 0}]}
