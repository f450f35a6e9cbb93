"""The plugins of a job with their files, to send to a cluster.

A plugin given by path travels with the code that it loaded and the files that it declares. What is
installed must be installed on the cluster too, so only its digests travel.
"""

import hashlib
import io
import os
import pickle
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from testbed.jobs.inventory import INSTALLED, OURS, FileNames, Files, Inventory
from testbed.jobs.job import Job
from testbed.loading.sources import Installed, Source, in_one_worker
from testbed.model.plugin_files import LINK
from testbed.util.errors import InputError, Unavailable, in_words
from testbed.util.files import make_folder
from testbed.util.text import counted, printable

_LIMIT_MB = 256


class Bundle:
    def __init__(self, plugins: Inventory, files: Files) -> None:
        names, folders = FileNames(plugins.sources), list[Path]()

        class Packer(pickle.Pickler):
            """Each Path in the sources is pickled by name, so that `unpack` can redirect it."""

            def persistent_id(self, value: object) -> str | None:
                if not isinstance(value, Path):
                    return None
                if _is_installed(name := names.name_of(str(value.resolve()))):
                    return name
                folders.extend(filter(Path.is_dir, [value.resolve()]))
                return str(value.resolve())

        Packer(pickled := io.BytesIO()).dump(list(plugins.sources))
        self._pickled, self._folders = pickled.getvalue(), folders

        by_path = not all(isinstance(source, Installed) for source in plugins.sources)
        own = {name: file for name, file in files.items() if by_path and not _is_installed(name)}
        sent = {Path(file.path): file.digest for file in own.values() if file.role == "code"}
        self._links = {p: d.removeprefix(LINK) for p, d in sent.items() if d.startswith(LINK)}
        self._contents = _contents({p: d for p, d in sent.items() if p not in self._links})
        self._executables = {path for path in self._contents if os.access(path, os.X_OK)}
        self._import_path = [
            Path(folder)
            for folder in dict.fromkeys(plugins.import_path)
            if any(path.is_relative_to(folder) for path in self._contents)
        ]
        self._installed = {
            name: file.digest
            for name, file in files.items()
            if name not in own and file.role == "code" and not is_compiled(name)
        }
        self.sent = sorted(sent)
        self.export = next((source.export for source in plugins.sources if source.export), None)
        opened = (Path(file.path) for file in own.values() if file.role == "opened")
        #: The data that the plugins opened without declaring it. Not even its name is sent.
        self.left_out = sorted(path for path in opened if not os.access(path, os.X_OK))

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name.startswith("_")}

    def listing(self) -> str:
        as_known = self.export.working_path if self.export else Path
        lines = [printable(os.path.relpath(as_known(path))) for path in self.sent]
        return "\n  ".join([f"Sending {counted(len(lines), 'file')} to the cluster:", *lines])

    def unpack(self, job: Job, root: Path) -> Job:
        """Lay the files out under `root` as they lay on the host, and point the job at them."""

        def moved(path: Path) -> Path:
            return root.resolve() / path.relative_to(path.anchor)

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, name: str) -> Path:
                return FileNames([]).path_of(name) if _is_installed(name) else moved(Path(name))

        for folder in (*self._folders, *(path.parent for path in (*self._contents, *self._links))):
            make_folder(moved(folder))
        for path, data in self._contents.items():
            moved(path).write_bytes(data)
        for path in self._executables:
            moved(path).chmod(0o700)
        for path, target in self._links.items():
            with suppress(FileExistsError):  # as a folder that one of the sources names
                moved(path).symlink_to(target)
        sources: list[Source] = Unpacker(io.BytesIO(self._pickled)).load()
        for source in sources:
            if source.packages:
                source.packages.activate()
            if isinstance(source, Installed) and not find_spec(source.package):
                raise Unavailable(f"a worker lacks {source.label}; install it there")
        # The files are new ones here, so they get a record of their own.
        sources = in_one_worker([replace(source, shares_record_with=()) for source in sources])
        names = FileNames(sources)
        for name, digest in self._installed.items():
            if names.digest_of(name) != digest:
                raise another_version(name)
        return replace(job, sources=sources, import_path=[*map(str, map(moved, self._import_path))])


def another_version(name: str) -> Unavailable:
    what = name.removeprefix(OURS).removeprefix(INSTALLED)
    return Unavailable(
        f"a worker lacks {what}, or has another version of it; install this one there"
    )


def is_compiled(name: str) -> bool:
    """Such a file is for one kind of machine, so a worker may rightly have another."""
    return bool({".so", ".dylib"} & {*Path(name).suffixes})


def _is_installed(name: str) -> bool:
    return name.startswith((OURS, INSTALLED))


def _contents(digests: dict[Path, str]) -> dict[Path, bytes]:
    try:
        if sum(path.stat().st_size for path in digests) > _LIMIT_MB * 2**20:
            largest = max(digests, key=lambda path: path.stat().st_size)
            raise InputError(f"the plugin's files pass the limit of {_LIMIT_MB} MB; see {largest}")
        contents = {path: path.read_bytes() for path in digests}
    except OSError as error:
        raise InputError(f"cannot send {in_words(error)}") from None
    for path, data in contents.items():
        if hashlib.sha256(data).hexdigest() != digests[path]:
            raise InputError(f"{path} has changed since the plugin loaded it; run the job again")
    return contents
