# Alerts on the output of `briskctl status --prometheus`: see docs/briskctl.md.

groups:
  - name: brisk
    rules:
      - alert: BriskLost
        expr: brisk_loaded == 0 and max_over_time(brisk_loaded[7d]) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.service }} on {{ $labels.instance }} has lost brisk"
          description: Run `briskctl check`, then restart the service.

      - alert: BriskStale
        expr: brisk_stale_processes > 0
        for: 1d
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.service }} on {{ $labels.instance }} runs an old brisk"
          description: Restart the service. A reload keeps the old module.
