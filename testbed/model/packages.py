"""The packages that a manifest `requires`, installed in the cache and nowhere else."""

import hashlib
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias

from testbed.model import heartbeat
from testbed.util.errors import InputError, Unavailable
from testbed.util.files import cache_folder, locked, without_local_paths
from testbed.util.text import listing, megabytes, one_line

Registry: TypeAlias = Literal["PyPI", "npm"]

# Neither can match an option, a path or an address. npm would take `user/name` for a repository.
_VERSION = r"[0-9][\w.*+!-]*"
_PATTERNS = {
    "PyPI": rf"(?P<name>[^\W_][\w.-]*)(\[\w[\w,-]*\])?(,? *([=!<>~]=|[<>]) *{_VERSION})*",
    "npm": rf"(?P<name>(@\w[\w.-]*/)?[^\W_][\w.-]*)((@|==)(?P<version>[~^]?{_VERSION}))?",
}
_ARCHIVE = re.compile(r"\.(whl|zip|tar|tgz|gz|bz2|xz)$", re.IGNORECASE)
_EXAMPLES = {"PyPI": "treys==0.1.8", "npm": "pokersolver@2.1.4"}
# A worker has imported these before any plugin, so a package would get them whatever it asked for.
_SHARED_WITH_THE_TESTBED = ("numpy", "cffi", "psutil", "pluggy")
_LONGEST_INSTALL_SECONDS = 600


@dataclass(frozen=True)
class Packages:
    """Raises InputError unless each requirement is only a name, with or without a version."""

    registry: Registry
    requires: Sequence[str]

    def __post_init__(self) -> None:
        for each in self.requires:
            if _ARCHIVE.search(each) or not self._parts(each):
                raise InputError(
                    f"requires may hold only the names and versions of packages on {self.registry}"
                    f", such as {_EXAMPLES[self.registry]}, and not {each!r:.80}"
                )

    @property
    def folder(self) -> Path:
        """The one that holds the modules. It exists only once all of them are installed."""
        name, built_for = "node_modules", []
        if self.registry == "PyPI":
            name = "site-packages"
            built_for = [sys.implementation.cache_tag, platform.machine(), *_constraints()]
        key = repr([sorted(self.requires), *built_for])
        digest = hashlib.sha256(key.encode()).hexdigest()[:16]
        return cache_folder().resolve() / "packages" / digest / name

    def activate(self) -> None:
        """In a worker: install them if need be, and let Python import them before any others."""
        if not (folder := self.folder).is_dir():
            with heartbeat.current().without_timeout("being installed"):
                self._install(folder)
        if self.registry == "PyPI" and str(folder) not in sys.path:
            sys.path.insert(0, str(folder))
            folders = filter(None, (str(folder), os.environ.get("PYTHONPATH")))
            os.environ["PYTHONPATH"] = os.pathsep.join(folders)

    def versions(self) -> str:
        """Of all that is installed, with what they need in turn: `clubs 0.1.4, numpy 2.3.1`."""
        from importlib import metadata

        if self.registry == "PyPI":
            found = [(e.name, e.version) for e in metadata.distributions(path=[str(self.folder)])]
        else:
            files = [*self.folder.glob("*/package.json"), *self.folder.glob("@*/*/package.json")]
            about = (json.loads(file.read_text(encoding="utf-8-sig")) for file in files)
            found = [(each.get("name", ""), each.get("version", "")) for each in about]
        return ", ".join(f"{name} {version}" for name, version in sorted(found))

    def installation(self) -> str:
        """The command that gets them, and their size with all that they need in turn."""
        installer = "pip" if self.registry == "PyPI" else "npm"
        names = [e.replace("==", "@") if self.registry == "npm" else e for e in self.requires]
        size = sum(each.lstat().st_size for each in self.folder.rglob("*") if each.is_file())
        return f"{shlex.join([installer, 'install', *names])} ({megabytes(size)})"

    def _parts(self, requirement: str) -> re.Match[str] | None:
        return re.fullmatch(_PATTERNS[self.registry], requirement, re.ASCII)

    def _install(self, folder: Path) -> None:
        draft = folder.with_name("draft")
        with locked(folder, wait=True):
            if folder.is_dir():  # another worker was quicker
                return
            shutil.rmtree(draft, ignore_errors=True)
            (draft / folder.name).mkdir(parents=True)
            try:
                self._run(self._pip(draft) if self.registry == "PyPI" else self._npm(draft), draft)
                (draft / folder.name).rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)

    def _pip(self, draft: Path) -> list[str]:
        (draft / "constraints.txt").write_text("\n".join(_constraints()))
        options = ["--target=site-packages", "--constraint=constraints.txt", "--no-user"]
        options += ["--quiet", "--no-input", "--disable-pip-version-check", "--retries=1"]
        return [sys.executable, "-m", "pip", "install", *options, *self.requires]

    def _npm(self, draft: Path) -> list[str]:
        parts = filter(None, map(self._parts, self.requires))
        wanted = {each["name"]: each["version"] or "latest" for each in parts}
        (draft / "package.json").write_text(json.dumps({"private": True, "dependencies": wanted}))
        options = ["--ignore-scripts", "--prefix=.", "--no-global", "--no-package-lock"]
        options += ["--no-audit", "--no-fund", "--no-update-notifier", "--fetch-retries=0"]
        return ["npm", "install", *options, "--loglevel=error"]

    def _run(self, command: Sequence[str], folder: Path) -> None:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_LONGEST_INSTALL_SECONDS,
            )
            reason = done.returncode and _reason_in(done.stderr)
        except FileNotFoundError:
            reason = f"it needs {command[0]}, which is not on the PATH"
        except subprocess.TimeoutExpired:
            reason = f"it took over {_LONGEST_INSTALL_SECONDS} s"
        if reason:
            raise Unavailable(f"{listing(self.requires)} could not be installed: {reason}")


@cache
def _constraints() -> list[str]:
    from importlib import metadata

    return [f"{name}=={metadata.version(name)}" for name in _SHARED_WITH_THE_TESTBED]


def _reason_in(errors: str) -> str:
    """The installer's first error. An address is left out, since it may hold a password."""
    if re.search(r"NewConnectionError|ProxyError|ConnectTimeout|ECONN|ENOTFOUND|EAI_AGAIN", errors):
        return "the registry cannot be reached"
    lines = [each for each in errors.splitlines() if each.strip()] or ["no reason was given"]
    said = (each for each in lines if re.match(r" *(error|npm (error|ERR!) (?!code))", each, re.I))
    reason = re.sub(r"\w+://\S+", "the registry", next(said, lines[-1]))
    return one_line(without_local_paths(reason))[:200]
