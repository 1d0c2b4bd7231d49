"""The machine and the versions that a run's figures belong to."""

import os
import platform
import re
import subprocess
from pathlib import Path

from e2e.host import CLASSICAL, Module
from e2e.openssl import RunError
from e2e.servers import S_SERVER, UNBOUND, Endpoint, program_of
from e2e.timers.plan import Plan


def cpu_model() -> str:
    found = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)
    return found[1] if found else platform.machine()


def describe_server(plan: Plan) -> str:
    """Raises if the server is not installed."""
    kind = plan.target
    if isinstance(kind, Endpoint):
        return f"{kind.host} port {kind.port}"
    command = [program_of(kind, plan.host.openssl(Module.NONE)), "-V" if kind == UNBOUND else "-v"]
    if kind == S_SERVER:
        return kind.name
    said = subprocess.run(command, capture_output=True, text=True, check=False)
    version = re.search(r"\d+(\.\d+)+", said.stdout + said.stderr)
    return f"{kind.name} {version[0]}" if version else kind.name


def describe_machine(plan: Plan) -> dict[str, str]:
    """Raises if the client would not run on the OpenSSL that the report names."""
    for host in plan.host, plan.load_host:
        actual = host.client(Module.NONE, CLASSICAL).release()
        if actual != host.release:
            raise RunError(
                f"{host.layout.load_client} runs on {actual}, not {host.release}: "
                "--prefix must name the OpenSSL that it was built for (OPENSSL_PREFIX)"
            )
    cores = f"client on {', '.join(map(str, sorted(set(plan.client_cores))))}"
    if not isinstance(plan.target, Endpoint):
        cores = f"server on {plan.server_core}, {cores}"
    settings = " ".join(f"{k}={v}" for k, v in sorted(os.environ.items()) if k.startswith("BRISK_"))
    return {
        "cpu": cpu_model(),
        "cores": f"{os.cpu_count()}; {cores}",
        "kernel": f"{platform.system()} {platform.release()}",
        "openssl": plan.host.release,
        "module": plan.host.status(),
        **({"settings": settings} if settings else {}),
    }
