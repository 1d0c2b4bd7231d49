"""briskctl's model of the syntax against OpenSSL's parser, and the laws of its edits."""

import random
from pathlib import Path

import pytest

from briskctl import marks, syntax
from briskctl.files import BOM, Root
from briskctl.host import Host
from briskctl.plan import GroupLists, Plan
from briskctl.report import Refusal
from tests.ctl import DEBIAN, openssl_values, policy, properties, write

LISTS = GroupLists((0x1D, 0x17), (0x1D, 0x17, 0x18))
PIECES = [
    *("word", "two words", "\t", "é", "\udce9", "\\#", "\\n", "\\$", "\\\\ ", "\\\n", "=", "[x]"),
    *('"a # $b"', "'it\\'s'", "`q`", "$known", "${known}", "$(s::known)", "$ENV::PATH", " # \\ x"),
]
LINES = [
    *("", "# ünï", "# goes on \\", "[s]", "[ two words ]", "[default]", "[init]", "[tls] # c"),
    *(".pragma dollarid:on", ".pragma = dollarid : off", ".include PART", ".include=PART.d"),
    *("default::openssl_conf = init", "init::providers = list", "list::default = on"),
    *("on::activate = 1", "init::alg_section = evp", "evp::default_properties = ?a=b"),
    *("init::ssl_conf = ssl", "ssl::system_default = tls", "tls::Groups = X25519:P-256"),
    *("tls::1.Groups = P-256:X25519", "config_diagnostics = 1"),
]
SLIPS = ["[open", "no equals", "a = $unset", "a = ${known", ".pragma x", 'a = "open', BOM, "a=$"]
MODULES = ["/plain/brisk.so", "/a b/$HOME/#\"'`\\/é.so", "/x\n.include /y\r\\", "/# briskctl 2: b"]


def generated(rng, folder, slips=()):
    write(folder / "part", "inner = $known\n[included]\nx = 1")
    write(folder / "part.d/one.CNF", "from_folder = 1\n")
    write(folder / "part.d/skipped.txt", "not a config")
    lines = ["known = value"]
    for _ in range(rng.randrange(25)):
        key = rng.choice(["a", "1.a", "s::b", "known2", "ENV::c", "x-y;z"])
        value = "".join(rng.choices(PIECES, k=rng.randrange(4)))
        assignment = key + rng.choice(["=", " = ", "\t=\t"]) + value
        lines.append(rng.choice([assignment, rng.choice([*LINES, *slips]), rng.choice(LINES)]))
    text = "\n".join(lines).replace("PART", str(folder / "part")) + rng.choice(["", "\n"])
    return rng.choice(["", BOM]) + text.replace("\n", rng.choice(["\n", "\r\n"]))


def enabled(text, module="/brisk.so", path=Path("/openssl.cnf")):
    return Plan(path, text, Root(), (3, 0)).enabled(module, LISTS)


def undone(text):
    return marks.undo(Path("openssl.cnf"), text)[0]


def value(folder, text, section, key):
    return dict(openssl_values(write(folder / "openssl.cnf", text))[section])[key]


def test_model_agrees_with_openssl(tmp_path):
    rng, path, rejected = random.Random(1), tmp_path / "openssl.cnf", 0
    for _ in range(600):
        text = generated(rng, tmp_path, SLIPS)
        theirs = openssl_values(write(path, text))
        if theirs is None:
            rejected += 1
            with pytest.raises(Refusal, match=r":\d+: "):
                syntax.parse(path, text, Root())
            continue
        config = syntax.parse(path, text, Root())
        ours = {s: [(e.key, e.value) for e in config.entries(s)] for s in config.sections}
        assert ours == theirs, text
        assert openssl_values(write(path, config.flattened())) == theirs, text
    assert 50 < rejected < 550


@pytest.mark.parametrize("start", ["", BOM, "#\n"])
@pytest.mark.parametrize("rest", ["\\#z\n", "\\\nb = 1\n", "\\\\\nb = 1\n", "\\\r\nb = 1\r\n"])
def test_long_lines_are_read_as_openssl_does_or_refused(start, rest, tmp_path):
    path, refused, drops = tmp_path / "openssl.cnf", set(), Host("openssl").drops_backslash_at_edge
    for column in [*range(500, 520), *range(1010, 1030)]:
        text = start + "a = ".ljust(column - 1 - 3 * (start == BOM), "x") + rest
        try:
            config = syntax.parse(path, text, Root())
        except Refusal:
            refused.add(column)
            continue
        if not (drops and config.backslashes_at_edges):
            theirs = openssl_values(write(path, text))["default"]
            assert [(entry.key, entry.value) for entry in config.entries("default")] == theirs
    assert refused == ({509, 1019} if "\r" in rest else set())


def test_edits_keep_every_value_and_undo_to_the_same_bytes(tmp_path):
    rng, path = random.Random(2), tmp_path / "openssl.cnf"
    for _ in range(400):
        text, module = generated(rng, tmp_path), rng.choice(MODULES)
        before = openssl_values(write(path, text))
        if before is None:  # a continuation has joined two lines into a bad one
            continue
        new = enabled(text, module)
        assert undone(new) == text
        assert enabled(undone(new), module) == new
        after = {name: dict(entries) for name, entries in openssl_values(write(path, new)).items()}
        assert after["briskctl_brisk"]["module"] == module
        for section, entries in before.items():
            for key, old in entries:
                extension = ",?brisk.prefer=yes" * (key == "default_properties")
                assert after[section][key] in (old, old + extension), text


def test_later_edits_survive_in_their_sections(tmp_path):
    original = properties("default_properties = ?a=b").rstrip()
    text = enabled(original).replace("./demoCA", "/srv/ca") + "later = 1\n"
    assert undone(text) == original.replace("./demoCA", "/srv/ca") + "\nlater = 1\n"

    text = text.replace("soft_load", "keystore = 0\nsoft_load")
    assert value(tmp_path, undone(text), "briskctl_brisk", "keystore") == "0"
    assert value(tmp_path, undone(text), "default", "HOME") == "."
    assert value(tmp_path, enabled(undone(text)), "briskctl_brisk", "keystore") == "0"


def test_a_later_policy_is_never_overruled(tmp_path):
    text = enabled(DEBIAN).replace("# providers = provider_sect", "ssl_conf = mine")
    assert value(tmp_path, text, "openssl_init", "ssl_conf") == "mine"

    text = enabled(policy("Groups = X25519:P-256"))
    tightened = text.replace("Groups = X25519:P-256\n", "Groups = X25519\n")
    assert value(tmp_path, tightened, "tls", "briskctl.Groups") == "X25519:X25519MLKEM768"
    lifted = text.replace("Groups = X25519:P-256\n", "")
    assert value(tmp_path, lifted, "tls", "briskctl.Groups") == "X25519:P-256:P-384:X25519MLKEM768"


def test_format_1_stays_readable():
    stored = (
        "a = 1\n# briskctl 1: begin. Any words. The line above had no end.\n"
        "[x]  # briskctl\nb = 2 # briskctl\n[default] # briskctl 1: end\n"
    )
    assert undone(stored) == "a = 1"
    with pytest.raises(Refusal, match=r":2: marks of format 2 need a newer"):
        undone(stored.replace("briskctl 1", "briskctl 2"))
    with pytest.raises(Refusal, match=r":2: this block has lost its last line"):
        undone(stored.replace("1: end", ""))
