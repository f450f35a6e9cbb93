"""How far a long job has got, and the file that lets it go on from there."""

from __future__ import annotations

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from testbed.core import log
from testbed.core.errors import InputError
from testbed.core.files import read_text, require_writable, write_text
from testbed.jobs.job import Job

if TYPE_CHECKING:
    from testbed.jobs.bundle import Bundle

FORMAT = 2

_SAVE_EVERY_SECONDS = 2
_DIFFERENCES = {
    "seed": "another seed",
    "job": "a different job",
    "shards": "a different job",
    "source": "other plugin code",
}


@dataclass
class Checkpoint:
    """Saved now and then, and on leaving its `with` block. With no path it is only a counter."""

    path: Path | None = None
    identity: dict[str, object] = field(default_factory=dict)
    # One value, so that Ctrl-C cannot come between counting a shard and adding it.
    _progress: tuple[int, Any] = (0, None)
    _saved_at: float = field(default_factory=time.monotonic)

    @classmethod
    def open(cls, job: Job, bundle: Bundle) -> Self:
        """The job's checkpoint. If its file exists, it must be from the same job and plugins."""
        from testbed.jobs import format_1
        from testbed.jobs.bundle import package_digest

        source = bundle.digest(lambda package, revision: revision or package_digest(package))
        identity = {"job": job.identity, "shards": job.shards, "seed": job.settings.seed}
        identity = _as_stored(identity | {"source": source})
        require_writable(path := Path(job.settings.checkpoint or ""))
        if not path.exists():
            return cls(path, identity)
        version, saved = _read(path)
        if version == 1:
            saved = format_1.upgraded(saved, bundle, source)
        for key, what in _DIFFERENCES.items():
            if saved[key] != identity[key]:
                raise InputError(f"{path} is a checkpoint of {what}; delete it, or name another")
        log.warning("Resuming %s after %d of %d shards.", path, saved["done"], job.shards)
        return cls(path, identity, (saved["done"], saved["total"]))

    @property
    def done(self) -> int:
        return self._progress[0]

    @property
    def total(self) -> Any:
        return self._progress[1]

    def add(self, result: Any, merge: Callable[[Any, Any], Any]) -> None:
        result = _as_stored(result)
        self._progress = self.done + 1, merge(self.total, result) if self.done else result
        if time.monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._save()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._save()

    def _save(self) -> None:
        if self.path and self.done:
            body = {**self.identity, "done": self.done, "total": self.total}
            whole = {"testbed_checkpoint": FORMAT, "sha256": _digest(body), **body}
            write_text(self.path, json.dumps(whole) + "\n")
        self._saved_at = time.monotonic()


def _as_stored(data: Any) -> Any:
    """The data as it would come back from the file: tuples are lists, and keys are strings."""
    return json.loads(json.dumps(data))


def _read(path: Path) -> tuple[int, dict[str, Any]]:
    text = read_text(path, limit_mb=1024)
    try:
        body: dict[str, Any] = json.loads(text)
        version, digest = body.pop("testbed_checkpoint"), body.pop("sha256")
    except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
        raise InputError(f"{path} is cut short, or is not a checkpoint; name another") from None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has the checkpoint format {version}: upgrade the testbed")
    # The digest does not cover the version, but only format 1 lacks `shards`.
    if version != (FORMAT if "shards" in body else 1) or digest != _digest(body):
        raise InputError(f"the checkpoint {path} is damaged; delete it to start again")
    return version, body


def _digest(body: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
