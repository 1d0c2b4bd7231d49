"""The status in Prometheus's text format."""

from __future__ import annotations

from collections import Counter, defaultdict

from briskctl.report import printable
from briskctl.status import Server

METRICS = {
    "brisk_loaded": ("gauge", "1 if every OpenSSL process of the service has brisk loaded."),
    "brisk_processes": ("gauge", "Processes that have brisk loaded."),
    "brisk_stale_processes": ("gauge", "Processes whose module is replaced or of another release."),
    "brisk_unreadable_processes": ("gauge", "Processes whose counters could not be read."),
    "brisk_info": ("gauge", "The releases of brisk in use."),
    "brisk_operations_total": ("counter", "Operations of the processes that now run."),
    "brisk_store_hits_total": ("counter", "Key generations that found a pair waiting."),
    "brisk_store_refills_total": ("counter", "Key generations that made a batch."),
    "brisk_warmup_active": ("gauge", "Warm-up threads that are running."),
    "brisk_warmup_starts_total": ("counter", "Starts of the warm-up thread."),
    "brisk_warmup_ticks_total": ("counter", "Wake-ups of the warm-up thread."),
    "brisk_warmup_declined_total": ("counter", "Seconds in the band in which auto saw no gain."),
    "brisk_warmup_failures_total": ("counter", "Seconds in the band in which no thread started."),
}


def labels(**values: str) -> str:
    def escaped(value: str) -> str:
        return printable(value).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")

    return ",".join(f'{name}="{escaped(value)}"' for name, value in values.items())


def exposition(servers: list[Server]) -> str:
    """Servers of one service are summed, so that no label holds a process id."""
    series: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for server in servers:
        service = labels(service=server.service)
        so_far = series["brisk_loaded"].get(service, 1)
        series["brisk_loaded"][service] = so_far * (server.loaded == server.pids)
        series["brisk_processes"][service] += len(server.loaded)
        series["brisk_stale_processes"][service] += len(server.stale)
        series["brisk_unreadable_processes"][service] += len(server.unreadable)
        for version in server.versions:
            series["brisk_info"][f"{service},{labels(version=version)}"] = 1
        for (algorithm, operation, backend), count in server.counts.items():
            common = f"{service},{labels(algorithm=algorithm, backend=backend)}"
            if operation.startswith("store_"):
                series[f"brisk_{operation}s_total"][common] += count
            else:
                series["brisk_operations_total"][f"{common},{labels(operation=operation)}"] += count
        for gauge, value in server.gauges.items():
            name = "brisk_" + gauge.replace(".", "_")
            series[name if name in METRICS else f"{name}_total"][service] += value

    lines = []
    for name, (kind, meaning) in METRICS.items():
        lines += [f"# HELP {name} {meaning}", f"# TYPE {name} {kind}"]
        lines += [f"{name}{{{which}}} {value}" for which, value in sorted(series[name].items())]
    return "\n".join(lines)
