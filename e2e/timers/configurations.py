"""The configurations that are timed side by side, and the proof that each is what it says."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from e2e.host import CLASSICAL, HYBRID, Host, Module, require_counts
from e2e.openssl import RunError

CERTIFICATES = {
    "ed25519": "Ed25519",
    "ecdsa": "ECDSA P-256",
    "rsa": "RSA-2048",
    "ml-dsa": "ML-DSA-65",
}
P256 = "P-256"
GROUP_ALIASES = {"secp256r1": P256, "prime256v1": P256}


@dataclass(frozen=True)
class Configuration:
    name: str
    module: Module
    group: str = CLASSICAL
    has_store: bool = True
    has_helper: bool = False

    @property
    def settings(self) -> Mapping[str, str]:
        store = {} if self.has_store else {"BRISK_KEYSTORE": "0"}
        return {"BRISK_WARMUP": "on" if self.has_helper else "off", **store}

    def needs_provider(self, host: Host, certificate: str) -> bool:
        return not host.is_post_quantum and (self.group == HYBRID or "ML-DSA" in certificate)

    def obstacle(self, host: Host, certificate: str) -> str | None:
        """Why it cannot run, if it cannot."""
        if "ML-DSA" in certificate and host.version < (3, 2):
            return f"{host.release} cannot use ML-DSA in TLS"
        if self.needs_provider(host, certificate) and self.module != Module.PROVIDER:
            return f"{host.release} has no post-quantum algorithms of its own"
        return host.lacks(self.module)

    def require_group(self, negotiated: str) -> None:
        if GROUP_ALIASES.get(negotiated, negotiated).lower() != self.group.lower():
            raise RunError(f"the group was {negotiated}, not {self.group}")

    def require_served(self, counters: Counter[str], handshakes: int, certificate: str) -> None:
        """Raises unless brisk did all of its share of a server's handshakes, and stock none."""
        has_brisk = self.module in (Module.PROVIDER, Module.ENGINE)
        expected = {"x25519.derive": handshakes if has_brisk else 0}
        if has_brisk and certificate == "Ed25519":
            expected["ed25519.sign"] = handshakes
        if self.module == Module.PROVIDER and "ML-DSA" in certificate:
            expected[f"{certificate.lower()}.sign"] = handshakes
        if has_brisk and self.group == HYBRID:
            expected["x25519mlkem768.encapsulate"] = handshakes
        if not self.has_store:
            expected["x25519.store_hit"] = 0
        require_counts("the server", counters, expected)


CONFIGURATIONS = {
    each.name: each
    for each in (
        Configuration("stock", Module.NONE),
        Configuration("stock-again", Module.NONE),
        Configuration("stock-p256", Module.NONE, P256),
        Configuration("passthrough", Module.PASSTHROUGH),
        Configuration("brisk-no-store", Module.PROVIDER, has_store=False),
        Configuration("brisk", Module.PROVIDER),
        Configuration("brisk-helper", Module.PROVIDER, has_helper=True),
        Configuration("engine", Module.ENGINE),
        Configuration("engine-helper", Module.ENGINE, has_helper=True),
        Configuration("stock-hybrid", Module.NONE, HYBRID),
        Configuration("brisk-hybrid", Module.PROVIDER, HYBRID),
    )
}
