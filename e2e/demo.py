"""Real nginx and unbound, with and without brisk: the server's CPU time per connection."""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from e2e.certificates import make_identity
from e2e.load import BURST, Client, compare
from e2e.openssl import OpenSSL, RunError
from e2e.servers import NGINX, UNBOUND, Kind, serving

ROW = "{:<9}{:<13}{:>9}{:>9}{:>8}{:>12}"


@dataclass(frozen=True)
class Case:
    server: Kind
    certificate: str


CASES = [
    Case(NGINX, "Ed25519"),
    Case(UNBOUND, "Ed25519"),
    Case(NGINX, "ECDSA P-256"),
    Case(NGINX, "RSA-2048"),
]


def measure(case: Case, build: Path, pairs: int, folder: Path) -> str:
    stock, brisk = OpenSSL(), OpenSSL(build / "openssl.cnf")
    identity = make_identity(stock, case.certificate, folder)
    # With brisk in the client too, it keeps either server busy.
    client = Client(build / "load-client", brisk, "X25519")
    with (
        serving(case.server, stock, identity) as before,
        serving(case.server, brisk, identity) as after,
    ):
        Client(client.program, stock, "X25519").connect(after, 1)
        result = compare((client, before), (client, after), pairs)
        served, made = after.counters()["x25519.derive"], 1 + (1 + pairs) * BURST
        if served != made or before.counters():
            raise RunError(f"brisk served {served} of {made} {case.server.name} connections")
    times = (f"{seconds * 1e6:.0f} µs" for seconds in (result.before, result.after))
    return ROW.format(case.server.name, case.certificate, *times, f"{result.ratio:.2f}x", served)


def describe(build: Path) -> str:
    brisk = OpenSSL(build / "openssl.cnf")
    status = re.search("build info: (backend .*)", brisk.run("list", "-providers", "-verbose"))
    if not status:
        raise RunError(f"OpenSSL did not load {build / 'brisk.so'}: run make")
    return f"{brisk.run('version').partition(' (')[0]} with brisk: {status[1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--pairs", type=int, default=30, help="bursts for each configuration")
    options = parser.parse_args()
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")
    build = options.build.resolve()
    try:
        print(describe(build), end="\n\n")
        print("Server CPU per connection: a full, verified TLS 1.3 handshake over X25519, then")
        print("one HTTP request (nginx) or DNS query (unbound).\n")
        print(ROW.format("server", "certificate", "stock", "brisk", "gain", "handshakes"))
        with tempfile.TemporaryDirectory(prefix="brisk-demo-") as folder:
            for case in CASES:
                print(measure(case, build, options.pairs, Path(folder)), flush=True)
    except RunError as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit("demo: interrupted")
    print("\nThe last column is read from brisk's counters inside the server.")
    print(f"To try any program: OPENSSL_CONF={build / 'openssl.cnf'} program")


if __name__ == "__main__":
    main()
