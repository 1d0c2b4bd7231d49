"""Runs the built briskctl on scratch files, and reads configurations with OpenSSL's own parser."""

import ctypes
import json
import os
import shutil
import subprocess
import sys

from e2e.openssl import OpenSSL
from tests.builds import SYSTEM, built

DEBIAN = """\
HOME\t= .
openssl_conf = openssl_init
config_diagnostics = 1

[openssl_init]
# providers = provider_sect

[ ca ]
dir = ./demoCA\t\t# where everything is kept
certs = $dir/certs
"""


def policy(*lines):
    """Debian's file, with these TLS commands."""
    links = "[openssl_init]\nssl_conf = ssl\n[ssl]\nsystem_default = tls\n[tls]\n"
    return DEBIAN + links + "".join(f"{line}\n" for line in lines)


def properties(*lines):
    return DEBIAN + "[openssl_init]\nalg_section = evp\n[evp]\n" + "\n".join(lines) + "\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="surrogateescape"))
    return path


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def command(*arguments, host=SYSTEM):
    host.built("brisk.so")
    program = host.stock.program("openssl")
    return [sys.executable, host.built("briskctl"), "--openssl", program, *map(str, arguments)]


def run(*arguments, host=SYSTEM, code=0, **options):
    assert arguments[0] == "status" or {"--config", "--root", "--connect"} & set(arguments)
    result = subprocess.run(
        command(*arguments, host=host),
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
        **options,
    )
    assert result.returncode == code, result.stdout + result.stderr
    return result.stdout + result.stderr if code == 2 else result.stdout


def ask(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options))


def codes(answer):
    """Without those that depend on where the checkout lies, or on this machine's AppArmor."""
    return {finding["code"] for finding in answer["findings"]} - {"module-private", "apparmor"}


def under(config, host=SYSTEM):
    return OpenSSL(config, host.prefix)


def module():
    return built("brisk.so")


def install(root):
    """Puts the module in a root, under the path that the built briskctl knows."""
    shutil.copy(module(), write(root / module().resolve().relative_to("/"), ""))
    return root


def openssl_values(path):
    """Each section's entries in order, as libcrypto reads them; None if it rejects the file."""
    library = ctypes.CDLL(SYSTEM.libcrypto)

    def call(name, *arguments):
        function = getattr(library, name)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def members(stack):
        return [call("OPENSSL_sk_value", stack, i) for i in range(library.OPENSSL_sk_num(stack))]

    config = call("NCONF_new", None)
    try:
        if library.NCONF_load(config, os.fsencode(path), ctypes.byref(ctypes.c_long())) <= 0:
            return None
        return {
            os.fsdecode(ctypes.string_at(name)): [
                tuple(map(os.fsdecode, (ctypes.c_char_p * 3).from_address(entry.value)[1:]))
                for entry in members(call("NCONF_get_section", config, name))
            ]
            for name in members(call("NCONF_get_section_names", config))
        }
    finally:
        library.NCONF_free(config)
        library.ERR_clear_error()
