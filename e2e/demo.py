"""Real nginx and unbound, with and without brisk: the server's CPU time per connection."""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from e2e.certificates import make_identity
from e2e.load import BURST, Client, compare
from e2e.openssl import OpenSSL, RunError
from e2e.servers import NGINX, UNBOUND, Kind, serving

ROW = "{:<9}{:<13}{:<16}{:>9}{:>9}{:>8}{:>12}"
CLASSICAL, HYBRID = "X25519", "X25519MLKEM768"


@dataclass(frozen=True)
class Case:
    server: Kind
    certificate: str
    group: str  # with brisk; stock uses it too if it can


CASES = [
    Case(NGINX, "Ed25519", CLASSICAL),
    Case(NGINX, "Ed25519", HYBRID),
    Case(UNBOUND, "Ed25519", CLASSICAL),
    Case(UNBOUND, "Ed25519", HYBRID),
    Case(NGINX, "ECDSA P-256", HYBRID),
    Case(NGINX, "RSA-2048", HYBRID),
    Case(NGINX, "ML-DSA-65", HYBRID),
]


def has_hybrid(openssl: OpenSSL) -> bool:
    return HYBRID in openssl.run("list", "-kem-algorithms")


def can_run(case: Case, prefix: Path | None) -> bool:
    """Another OpenSSL brings only nginx, and stock has ML-DSA only where it has the hybrid."""
    has_server = not prefix or case.server == NGINX
    return has_server and ("ML-DSA" not in case.certificate or has_hybrid(OpenSSL(prefix=prefix)))


def measure(case: Case, build: Path, prefix: Path | None, pairs: int, folder: Path) -> str:
    stock, brisk = OpenSSL(prefix=prefix), OpenSSL(build / "openssl.cnf", prefix)
    identity = make_identity(stock, case.certificate, folder)
    # With brisk in the client too, it keeps either server busy.
    libraries = {"LD_LIBRARY_PATH": str(prefix / "lib")} if prefix else {}
    client = Client(build / "load-client", replace(brisk, variables=libraries), case.group)
    stock_client = client if has_hybrid(stock) else replace(client, group=CLASSICAL)
    with (
        serving(case.server, stock, identity) as before,
        serving(case.server, brisk, identity) as after,
    ):
        replace(stock_client, openssl=replace(stock, variables=libraries)).connect(after, 1)
        result = compare((stock_client, before), (client, after), pairs)
        served, made = after.counters()["x25519.derive"], 1 + (1 + pairs) * BURST
        if served != made or before.counters():
            raise RunError(f"brisk served {served} of {made} {case.server.name} connections")
    times = (f"{seconds * 1e6:.0f} µs" for seconds in (result.before, result.after))
    labels = case.server.name, case.certificate, case.group
    return ROW.format(*labels, *times, f"{result.ratio:.2f}x", served)


def describe(build: Path, prefix: Path | None) -> str:
    brisk = OpenSSL(build / "openssl.cnf", prefix)
    status = re.search("build info: (backend [^;]*)", brisk.run("list", "-providers", "-verbose"))
    if not status:
        raise RunError(f"OpenSSL did not load {build / 'brisk.so'}: run make")
    return f"{brisk.run('version').partition(' (')[0]} with brisk: {status[1]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--pairs", type=int, default=20, help="bursts for each configuration")
    parser.add_argument("--prefix", type=Path, help="another OpenSSL 3, with its own nginx")
    options = parser.parse_args()
    if options.pairs < 1:
        parser.error("--pairs must be at least 1")
    build, prefix = options.build.resolve(), options.prefix and options.prefix.resolve()
    try:
        print(describe(build, prefix), end="\n\n")
        print("Server CPU per connection: a full, verified TLS 1.3 handshake, then one HTTP")
        print("request (nginx) or DNS query (unbound).")
        if not has_hybrid(OpenSSL(prefix=prefix)):
            print(f"This OpenSSL has no post-quantum group, so stock is {CLASSICAL} in every row.")
        print()
        print(ROW.format("server", "certificate", "group", "stock", "brisk", "gain", "handshakes"))
        with tempfile.TemporaryDirectory(prefix="brisk-demo-") as folder:
            for case in CASES:
                if can_run(case, prefix):
                    print(measure(case, build, prefix, options.pairs, Path(folder)), flush=True)
    except RunError as error:
        sys.exit(f"demo: {error}")
    except KeyboardInterrupt:
        sys.exit("demo: interrupted")
    print("\nThe last column is read from brisk's counters inside the server.")
    print(f"To try any program: OPENSSL_CONF={build / 'openssl.cnf'} program")


if __name__ == "__main__":
    main()
