"""Puts load on servers and compares the CPU time that they spend on it."""

import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from e2e.openssl import OpenSSL, RunError
from e2e.servers import Server

CONCURRENCY = 64
BURST = 256


@dataclass(frozen=True)
class Client:
    program: Path  # the built load-client
    openssl: OpenSSL
    group: str  # the only one offered, and so the one negotiated

    def connect(self, server: Server, connections: int) -> None:
        """Makes full, verified TLS 1.3 handshakes and checks each answer. Raises if any fails."""
        arguments = [server.kind.protocol, server.port, server.identity.certificate, self.group]
        result = subprocess.run(
            [str(part) for part in (self.program, *arguments, connections, CONCURRENCY)],
            env=self.openssl.environment(),
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            raise RunError(f"connecting to {server.kind.name} failed:\n{result.stderr}")

    def cpu_per_connection(self, server: Server) -> float:
        before = server.cpu_seconds()
        self.connect(server, BURST)
        return (server.cpu_seconds() - before) / BURST


@dataclass(frozen=True)
class Comparison:
    """Median CPU seconds per connection, and the median of the paired ratios."""

    before: float
    after: float
    ratio: float


def compare(before: tuple[Client, Server], after: tuple[Client, Server], pairs: int) -> Comparison:
    """Short bursts in turn, so that both servers meet the same noise."""
    samples = [
        [client.cpu_per_connection(server) for client, server in (before, after)]
        for _ in range(1 + pairs)
    ][1:]  # the first pair warms up
    return Comparison(
        statistics.median(first for first, _ in samples),
        statistics.median(second for _, second in samples),
        statistics.median(first / second for first, second in samples),
    )
