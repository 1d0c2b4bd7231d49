"""Just enough of TLS 1.3 to send a hand-made ClientHello and to read a real one."""

import socket
import struct
import subprocess

X25519, HYBRID = 0x001D, 0x11EC
RETRY_RANDOM = bytes.fromhex("cf21ad74e59a6111be1d8c021e65b891c2a211167abb8c5e079e09e2c8a8339c")
SUPPORTED_GROUPS, SIGNATURE_ALGORITHMS, SUPPORTED_VERSIONS, KEY_SHARE = 10, 13, 43, 51


def sized(data, width=2):
    return len(data).to_bytes(width, "big") + data


def numbers(*values):
    return struct.pack(f">{len(values)}H", *values)


def client_hello(group, share):
    extensions = {
        SUPPORTED_VERSIONS: b"\2\3\4",
        SUPPORTED_GROUPS: sized(numbers(group)),
        SIGNATURE_ALGORITHMS: sized(numbers(0x0807)),
        KEY_SHARE: sized(numbers(group) + sized(share)),
    }
    listed = b"".join(numbers(kind) + sized(body) for kind, body in extensions.items())
    body = b"\3\3" + bytes(33) + sized(numbers(0x1301)) + b"\1\0" + sized(listed)
    return b"\x16\3\1" + sized(b"\1" + sized(body, 3))


def read_record(connection):
    with connection.makefile("rb") as stream:
        header = stream.read(5)
        return header[0], stream.read(int.from_bytes(header[3:], "big"))


def answer_to(port, hello):
    """Either "alert" or "hello"."""
    with socket.create_connection(("127.0.0.1", port), timeout=20) as connection:
        connection.sendall(hello)
        kind, body = read_record(connection)
    assert body[6:38] != RETRY_RANDOM
    return {0x15: "alert", 0x16: "hello"}[kind]


def take(data, width):
    end = width + int.from_bytes(data[:width], "big")
    return data[width:end], data[end:]


def tagged(data):
    """A list of 16-bit tags, each with its data."""
    items = {}
    while data:
        tag = int.from_bytes(data[:2], "big")
        items[tag], data = take(data[2:], 2)
    return items


def offer_of(openssl):
    """The groups that s_client lists, those that it sends shares for, and its signature schemes."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(20)
        command = [
            openssl.program("openssl"),
            "s_client",
            "-connect",
            f"127.0.0.1:{listener.getsockname()[1]}",
        ]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        with (
            subprocess.Popen(command, env=openssl.environment(), **quiet),
            listener.accept()[0] as link,
        ):
            rest = read_record(link)[1][38:]
    for width in 1, 2, 1:  # the session, the cipher suites, the compression methods
        rest = take(rest, width)[1]
    extensions = tagged(rest[2:])
    groups, schemes = (
        [n for (n,) in struct.iter_unpack(">H", extensions[kind][2:])]
        for kind in (SUPPORTED_GROUPS, SIGNATURE_ALGORITHMS)
    )
    return groups, list(tagged(extensions[KEY_SHARE][2:])), schemes
