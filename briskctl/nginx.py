"""What nginx's configuration means for brisk."""

from __future__ import annotations

import fnmatch
import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from briskctl import files, marks
from briskctl.files import Root
from briskctl.report import Finding, Refusal, Report

USUAL_CONFIG = "/etc/nginx/nginx.conf"
MAX_DEPTH = 50
MAX_BYTES = 256 << 20
TABLES = ("geo", "map", "types", "split_clients", "charset_map")  # blocks without directives
KEEP_VARIABLE = f"env OPENSSL_CONF; {marks.MARK} {marks.FORMAT}: keeps it across a binary upgrade"
TOKEN = re.compile(
    r"""#[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[;{}]|(?:\\.|\$\{\w*\}|[^\s;{}])+""", re.DOTALL
)


@dataclass(frozen=True)
class Directive:
    name: str
    arguments: list[str]
    place: str
    block: str  # the name of the one around it, if any

    @property
    def group_list(self) -> str | None:
        """The groups that it sets for clients of this server."""
        if self.name == "ssl_ecdh_curve" and self.arguments != ["auto"]:
            return " ".join(self.arguments)
        command = "".join(self.arguments[:1]).lower()
        if self.name == "ssl_conf_command" and command in ("groups", "curves"):
            return " ".join(self.arguments[1:])
        return None


def text_of(path: Path, report: Report, code: str = "nginx-unread") -> str:
    """A file of another program. One that cannot be read does not stop the look at the others."""
    try:
        return files.split_bom(files.read(path, MAX_BYTES))[1]
    except (OSError, Refusal) as error:
        report.warn(code, f"{path} is unchecked: {error}", "look at its TLS groups yourself")
        return ""


def directives_in(path: Path, text: str, block: str) -> Iterator[Directive]:
    words: list[str] = []
    blocks, line, counted = [block], 1, 0
    for match in TOKEN.finditer(text):
        token = match[0]
        if token in (";", "{", "}"):
            if words and blocks[-1] not in TABLES:
                yield Directive(words[0], words[1:], f"{path}:{line}", blocks[-1])
            if token == "{":
                blocks.append("".join(words[:1]))
            elif token == "}" and len(blocks) > 1:
                blocks.pop()
            words = []
        elif not token.startswith("#"):
            if not words:
                line, counted = line + text.count("\n", counted, match.start()), match.start()
            words.append(token.strip("\"'"))


def read(config: Path, root: Root, report: Report) -> list[Directive]:
    """Every directive, with those of included files. Each file counts once."""
    seen: set[Path] = set()

    def walk(path: Path, block: str, depth: int) -> Iterator[Directive]:
        seen.add(path)
        for directive in directives_in(path, text_of(path, report), block):
            yield directive
            if directive.name != "include" or not directive.arguments or depth == MAX_DEPTH:
                continue
            pattern = directive.arguments[0]
            start = root.folder if pattern.startswith("/") else config.parent
            for name in sorted(glob.glob(f"{glob.escape(str(start))}/{pattern.lstrip('/')}")):
                included = root.given(Path("/", name.lstrip("/")))
                if included not in seen and included.is_file():
                    yield from walk(included, directive.block, depth + 1)

    return list(walk(config, "", 0))


def place_for_variable(config: Path, root: Root, directives: list[Directive]) -> Path | None:
    """A file of ours that nginx includes at the top level, as Debian's does modules-enabled/."""
    for directive in (d for d in directives if d.name == "include" and not d.block):
        folder, _, pattern = "".join(directive.arguments).rpartition("/")
        if "*" in pattern and "*" not in folder and fnmatch.fnmatch("brisk.conf", pattern):
            name = Path(root.name_of(config.parent), folder)
            return root.locate(name / "brisk.conf")
    return None


def keeps_variable(directives: list[Directive]) -> bool:
    return any(d.name == "env" and d.arguments == ["OPENSSL_CONF"] for d in directives)


def with_variable_kept(text: str) -> str:
    bom, body = files.split_bom(text)
    return text if KEEP_VARIABLE in text else bom + KEEP_VARIABLE + files.newline_of(body) + body


def without_our_line(text: str) -> str:
    return re.sub(rf"{re.escape(KEEP_VARIABLE)}(\r?\n)?", "", text)


def findings(directives: list[Directive]) -> Iterator[Finding]:
    for directive in directives:
        groups = directive.group_list
        if groups is not None:
            has_hybrid = "x25519mlkem768" in groups.lower() or "DEFAULT" in groups
            effect = "nginx may not start without brisk" if has_hybrid else "there is no hybrid"
            yield Finding(
                "nginx-groups",
                f"{directive.place}: {directive.name} overrides OpenSSL's groups, so {effect}",
                "delete that directive; the default server's rules every name on its port",
                fatal=not has_hybrid,
            )
        if directive.name == "ssl_protocols" and "TLSv1.3" not in directive.arguments:
            yield Finding(
                "nginx-tls13",
                f"{directive.place}: ssl_protocols leaves TLS 1.3 off, and with it the hybrid",
                "add TLSv1.3 to that directive",
            )
    listens = [d for d in directives if d.name == "listen" and "ssl" in d.arguments]
    if listens and not any(d.name == "ssl_protocols" for d in directives):
        yield Finding(
            "nginx-tls13",
            f"{listens[0].place}: without ssl_protocols, nginx before 1.23.4 has no TLS 1.3",
            "add `ssl_protocols TLSv1.2 TLSv1.3;` to the http block",
            fatal=False,
        )
