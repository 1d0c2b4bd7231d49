"""Reads files within limits, and replaces them so that a crash leaves each one whole."""

from __future__ import annotations

import difflib
import errno
import fcntl
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from briskctl.report import Refusal, Report

MAX_BYTES = 1 << 20
MAX_LINKS = 40
BOM = "\ufeff"


@dataclass(frozen=True)
class Root:
    """The folder that stands for `/`."""

    folder: Path = Path("/")

    @property
    def is_live(self) -> bool:
        return self.folder == Path("/")

    def locate(self, path: str | Path) -> Path:
        """Where a path really leads. Neither links nor `..` leave the root."""
        if self.is_live:
            return Path(os.path.realpath(path))
        found, rest, links = self.folder, list(Path("/", path).parts[1:]), 0
        while rest:
            part = rest.pop(0)
            if part == "..":
                found = found if found == self.folder else found.parent
            elif (found / part).is_symlink():
                links += 1
                if links > MAX_LINKS:
                    raise Refusal(f"{found / part}: too many levels of symbolic links")
                target = Path(os.readlink(found / part))
                rest[:0] = Path("/", target).parts[1:]
                found = self.folder if target.is_absolute() else found
            else:
                found /= part
        return found

    def given(self, path: str | Path) -> Path:
        """The same for a path on the command line, which is looked for in the root first."""
        full = Path(path).absolute()
        if full.is_relative_to(self.folder):
            return self.locate(self.name_of(full))
        inside = self.locate(full)
        return inside if inside.exists() else Path(os.path.realpath(full))

    def name_of(self, path: Path) -> str:
        """What programs inside the root call a located file."""
        return str(Path("/", path.relative_to(self.folder)))


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def read(path: Path) -> str:
    """Any bytes survive the way through `read` and `encode`."""
    if path == Path(os.devnull):
        return ""
    if not stat.S_ISREG(path.stat().st_mode):
        raise Refusal(f"{path} is not a regular file")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"{path} is larger than the limit of 1 MiB")
    return data.decode(errors="surrogateescape")


def read_if_present(path: Path) -> str | None:
    return read(path) if path.exists() else None


def lines_of(text: str) -> list[str]:
    """With their ends. Unlike `splitlines`, knows no line end but LF."""
    *whole, last = text.split("\n")
    return [line + "\n" for line in whole] + [last] * bool(last)


def split_bom(text: str) -> tuple[str, str]:
    return (BOM, text[1:]) if text.startswith(BOM) else ("", text)


def newline_of(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def copy_attributes(model: Path, descriptor: int) -> None:
    """Owner, mode, ACL and security label."""
    wanted, present = model.stat(), os.fstat(descriptor)
    if (wanted.st_uid, wanted.st_gid) != (present.st_uid, present.st_gid):
        os.fchown(descriptor, wanted.st_uid, wanted.st_gid)
    os.fchmod(descriptor, stat.S_IMODE(wanted.st_mode))
    try:
        for name in os.listxattr(model):
            if name not in ("security.ima", "security.evm"):  # these vouch for the old content
                os.setxattr(descriptor, name, os.getxattr(model, name))
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise


@contextmanager
def opened_folder(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def make_folder(folder: Path) -> None:
    """Readable by every service, whatever the umask."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir()
        folder.chmod(0o755)


@dataclass(frozen=True)
class Change:
    path: Path
    old: str | None  # None where there is no file
    new: str | None
    model: Path | None = None  # whose attributes a new file takes
    shown: bool = True

    def diff(self) -> str:
        old, new = [os.devnull if text is None else str(self.path) for text in (self.old, self.new)]
        lines = difflib.unified_diff(lines_of(self.old or ""), lines_of(self.new or ""), old, new)
        unfinished = "\n\\ No newline at end of file\n"
        return "".join(line if line.endswith("\n") else line + unfinished for line in lines)

    def apply(self) -> None:
        make_folder(self.path.parent)
        with opened_folder(self.path.parent) as folder:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if read_if_present(self.path) != self.old:
                raise Refusal(f"{self.path} changed while briskctl was at work; run it again")
            if self.new is None:
                self.path.unlink()
            else:
                self.replace(self.new)
            os.fsync(folder)

    def replace(self, text: str) -> None:
        # One fixed name, so that the next run clears what a killed one left.
        draft = self.path.with_name(f".{self.path.name}.briskctl-new")
        model = self.model if self.old is None else self.path
        draft.unlink(missing_ok=True)
        try:
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(encode(text))
                file.flush()
                if model:
                    copy_attributes(model, file.fileno())
                else:
                    os.fchmod(file.fileno(), 0o644)
                os.fsync(file.fileno())
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)


def apply_all(changes: Sequence[Change]) -> None:
    """In order, and all or none, unless the process is killed."""
    for count, change in enumerate(changes):
        try:
            change.apply()
        except (OSError, Refusal) as error:
            for done in reversed(changes[:count]):
                with suppress(OSError, Refusal):
                    Change(done.path, done.new, done.old, done.model).apply()
            if isinstance(error, Refusal):
                raise
            advice = "; run briskctl as root" if isinstance(error, PermissionError) else ""
            raise Refusal(f"cannot write {change.path}: {error.strerror}{advice}") from None


def commit(changes: Sequence[Change], root: Root, report: Report, dry_run: bool) -> bool:
    """Shows the changes and makes them. Says whether any file was written."""
    needed = [change for change in changes if change.old != change.new]
    for change in reversed(needed):  # a file before its backup
        if change.path == Path(os.devnull):
            raise Refusal(f"{os.devnull} is not a regular file")
        if not change.path.is_relative_to(root.folder):
            raise Refusal(f"{change.path} lies outside the root {root.folder}")
    diff = "".join(change.diff() for change in needed if change.shown)
    if diff:
        report.say(diff)
    if not dry_run:
        apply_all(needed)
    elif needed:
        report.say("This was a dry run: nothing was written.")
    changed = bool(needed) and not dry_run
    report.facts.update(changed=changed, diff=diff, files=[str(change.path) for change in needed])
    return changed


def backup_of(path: Path) -> Path:
    """Format 1 is a plain copy. Neither OpenSSL nor nginx includes a file of this name."""
    return path.with_name(f"{path.name}.briskctl-1.bak")


def keep_backup(path: Path, text: str) -> Change:
    return Change(backup_of(path), read_if_present(backup_of(path)), text, path, shown=False)
