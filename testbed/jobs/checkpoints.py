"""How far a long job has got, and the file that lets it go on from there."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from testbed.jobs import migrations
from testbed.jobs.inventory import INSTALLED, OURS, FileNames, Files, Inventory
from testbed.jobs.job import Job, ShardResult
from testbed.model.plugin_files import File
from testbed.native.compiler import Builds, builds_here, difference
from testbed.util import DISTRIBUTION, log
from testbed.util.errors import InputError
from testbed.util.files import read_text
from testbed.util.outputs import HeldFile
from testbed.util.text import printable

FORMAT = 3

_MARK = "testbed_checkpoint"
_LIMIT_MB = 1024
_SAVE_EVERY_SECONDS = 2
_DIFFERENCES = {"seed": "another seed", "job": "a different job", "shards": "a different job"}


@dataclass
class Code:
    """What the finished shards were computed by."""

    #: The plugins' names, options and revisions.
    plugins: list[str] = field(default_factory=list)
    #: The digest of each of their files, by the name that `FileNames` gives it.
    files: dict[str, str] = field(default_factory=dict)
    #: For each language, the build of the first shard that used it.
    builds: Builds = field(default_factory=dict)
    #: The testbed's version.
    version: str = ""
    #: Whether a plugin has changed under one revision since the job began.
    is_mixed: bool = False
    # These two are for a job that began in an older format. `migrations.upgraded` says why.
    saved_at: float | None = None
    has_baseline_cpu: bool = False


class Checkpoint:
    """The total of a job's finished shards. Without a file, it lasts only as long as the run."""

    def __init__(self, job: Job, file: HeldFile | None = None) -> None:
        self._job, self._file, self._code = job, file, Code()
        self._identity = _as_stored(
            {"job": job.identity, "shards": job.shards, "seed": job.settings.seed}
        )
        self._format, self._saved = FORMAT, dict[str, Any]()
        if file and file.content:
            self._format, self._saved = _read(file.path, file.content)
        # One value, so that Ctrl-C cannot come between counting a shard and adding it.
        self._progress: tuple[int, Any] = (0, None)
        self._saved_at = time.monotonic()
        self._mixes_builds = False
        #: The plugins' files that the workers of this run have reported.
        self.files: Files = {}

    @classmethod
    @contextmanager
    def open(cls, job: Job) -> Iterator[Self]:
        """The job's checkpoint, which is saved now and then, and on leaving the block."""
        if not job.settings.checkpoint:
            yield cls(job)
            return
        with HeldFile.open(Path(job.settings.checkpoint), limit_mb=_LIMIT_MB) as file:
            checkpoint = cls(job, file)
            try:
                yield checkpoint
            finally:
                checkpoint._save()

    @property
    def done(self) -> int:
        return self._progress[0]

    @property
    def total(self) -> Any:
        return self._progress[1]

    @property
    def builds(self) -> Builds:
        return self._code.builds

    @property
    def has_baseline_cpu(self) -> bool:
        return self._format < FORMAT or self._saved.get("code", {}).get("has_baseline_cpu", False)

    def begin(self, plugins: Inventory) -> None:
        """Go on from where the file has got to. It must be of the same job and plugins."""
        from importlib.metadata import version

        self._plugins, self._names = plugins, FileNames(plugins.sources)
        self.files = dict(plugins.files)
        words = plugins.names_and_options(self._job.settings.options)
        words += migrations.revisions_for(self._job, plugins)
        self._code = now = Code(words, version=version(DISTRIBUTION))
        if not (self._file and (saved := self._saved)):
            self.add_files(plugins.files)
            return
        if self._format < FORMAT:
            saved = migrations.upgraded(saved, self._job, plugins, self._file.path, asdict(now))
        for key, what in _DIFFERENCES.items():
            if saved[key] != self._identity[key]:
                raise self._refusal(what)
        self._code = Code(**saved["code"])
        if self._code.plugins != words:
            raise self._refusal("other plugin code")
        self._compare_files(is_upgrade=self._code.version != now.version)
        self._code.version = now.version
        self.add_files(plugins.files)
        if self._job.needs_one_build and not self._job.settings.scheduler:  # even if none is left
            self._compare_builds(builds_here(self.builds))
        path, shards = self._file.path, self._job.shards
        log.warning("Resuming %s after %d of %d shards.", path, saved["done"], shards)
        if self._code.is_mixed:
            log.warning(
                "Note: the plugin's package has changed since the job began. If the plugin was "
                "tuned, figures such as move counts mix two versions."
            )
        self._progress = saved["done"], saved["total"]

    def add(self, result: ShardResult, merge: Callable[[Any, Any], Any]) -> None:
        self._compare_builds(result.builds)
        self.add_files(result.files)
        self._code.builds = result.builds | self.builds
        value = _as_stored(result.value)
        self._progress = self.done + 1, merge(self.total, value) if self.done else value
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._save()

    def add_files(self, files: Files) -> None:
        """A plugin may load a file for the first time in any shard."""
        self.files |= files
        for name, file in files.items() if self._file else ():
            if self.files[name].role == "written":
                self._code.files.pop(name, None)
            elif not self._counts(name):
                continue
            elif name not in self._code.files:
                if self._is_new_code(name, file):
                    raise self._refusal(f"other plugin code: {_shown(name)} is new or has changed")
                self._code.files[name] = file.digest
            # A database that the plugin keeps is among the files that it opens, and it may grow.
            elif self._code.files[name] != file.digest and file.role == "code":
                raise InputError(
                    f"{_shown(name)} was changed while the job ran. Undo that, and the same "
                    "command resumes the job; or delete the checkpoint to begin again"
                )

    def _counts(self, name: str) -> bool:
        """The testbed's own files count only for a built-in, and the checkpoint never does."""
        assert self._file
        if name.startswith(OURS):
            return any(source.is_built_in for source in self._plugins.sources)
        return self._names.path_of(name) != Path(os.path.realpath(self._file.path))

    def _compare_files(self, *, is_upgrade: bool) -> None:
        """Refuse changed code, unless a revision says that the change does not matter."""
        saved, changed = self._code.files, list[str]()
        by_content = {(Path(name).name, file.digest): name for name, file in self.files.items()}
        for name, digest in list(saved.items()):
            known = self.files.get(name)
            now = known.digest if known else self._names.digest_of(name)
            if now == digest or (known and known.role == "written"):
                continue
            del saved[name]
            # A file that the plugin finds by an absolute path gets a new name if the plugin moves.
            if not now and (new_name := by_content.get((Path(name).name, digest))):
                saved[new_name] = digest
            else:
                changed.append(name)
        if self._format == FORMAT:
            digests, first = set(saved.values()), self._plugins.first_loaded
            changed += [n for n in first if first[n] not in digests and not n.startswith(OURS)]
        for name in filter(self._counts, changed):
            if self._job.needs_one_build:
                # Only the project's own revisions are trusted with a verdict, and only from one
                # release to the next. An edit in a clone keeps the revision.
                may_go_on = name.startswith(OURS) and is_upgrade
            else:
                may_go_on = self._code.is_mixed = name.startswith(OURS) or self._has_revisions
            if not may_go_on:
                raise self._refusal(f"other plugin code: {_shown(name)} is new or has changed")

    @property
    def _has_revisions(self) -> bool:
        return all(self._plugins.revisions)

    def _is_new_code(self, name: str, file: File) -> bool:
        """Whether a file that the checkpoint lacks may stand for one that its shards loaded."""
        is_exempt = self._has_revisions and not self._job.needs_one_build
        if not self._saved or is_exempt or name.startswith((OURS, INSTALLED)):
            return False
        if self._code.saved_at:
            with suppress(OSError):
                if Path(file.path).lstat().st_mtime > self._code.saved_at:
                    return True
        # As when a change to PYTHONPATH leads to another module of the same name.
        unused = (other for other in self._code.files if other not in self.files)
        return file.role == "code" and _module_name(name) in map(_module_name, unused)

    def _refusal(self, what: str) -> InputError:
        assert self._file
        return InputError(
            f"{self._file.path} is a checkpoint of {what}; delete it, or name another"
        )

    def _compare_builds(self, builds: Builds) -> None:
        if self._mixes_builds or not (pair := difference(self.builds, builds)):
            return
        both = "\n  earlier: {}\n  now:     {}".format(*pair)
        if not self._job.needs_one_build:
            self._mixes_builds = True
            log.warning("Note: the result mixes two builds.%s", both)
            return
        advice = "Go on with the earlier CC, CXX, CFLAGS and CPU"
        if self._job.settings.scheduler:
            advice += " on every Dask worker"
        if self._file:
            advice += f", or delete {self._file.path} to begin again"
        kind = "exhaustive check" if self._job.is_check else "proof"
        raise InputError(f"one {kind} cannot cover two builds.{both}\n{advice}.")

    def _save(self) -> None:
        if self._file and self.done:
            body = {**self._identity, "code": asdict(self._code)}
            body |= {"done": self.done, "total": self.total}
            self._file.write(json.dumps({_MARK: FORMAT, "sha256": _digest(body), **body}) + "\n")
        self._saved_at = time.monotonic()


def saved_shards(path: Path) -> int:
    """0 if there is no such file, or if it is of an old format that does not say."""
    text = read_text(path, limit_mb=_LIMIT_MB) if path.is_file() else ""
    return int(_read(path, text)[1].get("shards", 0)) if text else 0


def _module_name(name: str) -> str:
    """`engine` for engine.py, engine/__init__.py, engine/index.js or a compiled engine.abi3.so."""
    stem = Path(name).name.partition(".")[0]
    return Path(name).parent.name if stem in ("__init__", "index", "package") else stem


def _shown(name: str) -> str:
    return printable(name.removeprefix(OURS).removeprefix(INSTALLED))


def _as_stored(data: Any) -> Any:
    """The data as it would come back from the file: tuples are lists, and keys are strings."""
    return json.loads(json.dumps(data))


def _read(path: Path, content: str | bytes) -> tuple[int, dict[str, Any]]:
    try:
        body: dict[str, Any] = json.loads(content)
        version, digest = body.pop(_MARK), body.pop("sha256")
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        raise InputError(f"{path} is cut short, or is not a checkpoint; name another") from None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has the checkpoint format {version}: upgrade the testbed")
    # The digest does not cover the version, but each format has its own keys.
    if version != migrations.format_of(body, FORMAT) or digest != _digest(body):
        raise InputError(f"the checkpoint {path} is damaged; delete it to start again")
    return version, body


def _digest(body: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
