"""A commit's files, written to a folder in the cache for as long as an entrant needs them.

Each entrant gets an export of its own, which is written afresh in every run. So whatever a build or
a plugin does to one cannot change another verdict. Its path is the same in each run, unless two
runs overlap, so that compiled C and stored tables are found again.
"""

import hashlib
import os
import re
import shutil
import weakref
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from testbed.loading.git import LINK, SUBMODULE, GitError, Repository
from testbed.model.findings import Commit
from testbed.model.plugin_files import is_installed
from testbed.model.settings import PathLike
from testbed.util.errors import InputError, MachineError, in_words
from testbed.util.files import CACHE_VARIABLE, exports_folder, locked, show_as, start_folder

# TESTBED_CACHE may be a folder in which the user has a `revisions` of their own.
_OUR_NAME = r"[0-9a-f]{24}-\d+"
_MOST_NEIGHBOURS = 1000


@dataclass(frozen=True)
class Export:
    """`folder` is as the working tree at `root` was at the commit.

    The folder is deleted when the host drops the object that `export` returned, or ends.
    """

    commit: Commit
    root: Path
    folder: Path
    #: The submodules whose commits the working tree does not have, and which are therefore empty.
    lacking: list[str] = field(default_factory=list, compare=False)

    def path_for(self, path: PathLike) -> Path:
        """Its version of a path in the working tree. Any other path only becomes absolute."""
        full = Path(os.path.normpath(start_folder() / path))
        if not (is_installed(full) or full.is_relative_to(exports_folder())):
            # Once the path is inside the repository, its links must be followed as they were then.
            for outer in (*reversed(full.parents), full):
                if (real := Path(os.path.realpath(outer))).is_relative_to(self.root):
                    return self.folder / real.relative_to(self.root) / full.relative_to(outer)
        return full

    def working_path(self, path: PathLike) -> Path:
        """The reverse of `path_for`."""
        is_inside = Path(path).is_relative_to(self.folder)
        return self.root / Path(path).relative_to(self.folder) if is_inside else Path(path)


def export(repository: Repository, commit: Commit, plugin: str) -> Export:
    """`plugin` tells apart the entrants that come from one commit."""
    name = hashlib.sha256(os.fsencode(f"{repository.root} {commit.id} {plugin}")).hexdigest()[:24]
    try:
        with ExitStack() as held:
            _delete_abandoned()
            place = _claim(name, held)
            # The folder keeps its name, since a program may be named after it.
            made = Export(commit, repository.root, place / (repository.root.name or "root"))
            show_as(place, repository.root.parent)
            _write(made, repository, commit.id)
            _redirect_absolute_paths(made, repository)
            _link_neighbours(made)
            weakref.finalize(made, _release, held.pop_all(), os.getpid())
            return made
    except GitError as error:
        raise InputError(f"git cannot write the files of {commit.short_id}: {error}") from None
    except OSError as error:
        raise MachineError(
            f"cannot write a revision to the cache ({in_words(error)}). "
            f"Name another folder in {CACHE_VARIABLE}"
        ) from None


def _claim(name: str, held: ExitStack) -> Path:
    """An empty folder, which is locked until `held` closes, and is then deleted."""
    places = (exports_folder() / f"{name}-{number}" for number in count())
    while True:
        with suppress(InputError, FileExistsError):  # it is in use, or could not be deleted
            held.enter_context(locked(place := next(places)))
            place.mkdir()
            held.callback(_delete, place)
            return place


def _release(held: ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of the host
        held.close()


def _delete_abandoned() -> None:
    """A run that is killed leaves its exports behind, but not its locks."""
    for place in exports_folder().glob("*-*"):
        if re.fullmatch(_OUR_NAME, place.name):
            with suppress(InputError), locked(place):
                _delete(place)


def _delete(place: Path) -> None:
    for folder, _, _ in os.walk(place):  # a build may leave folders read-only, as Go's does
        with suppress(OSError):
            Path(folder).chmod(0o700)
    shutil.rmtree(place, ignore_errors=True)


def _write(made: Export, repository: Repository, commit: str) -> None:
    folder = made.folder / repository.root.relative_to(made.root)
    index = made.folder.with_name(f"{made.folder.name}.index")
    for mode, name, path in repository.write_tree(commit, folder, index):
        working = made.working_path(path)
        if mode == LINK and path.is_symlink():
            # An absolute link would lead to the working tree, and one that leaves it to nowhere.
            target = made.path_for(working.parent / path.readlink())
            path.unlink()
            is_inside = target.is_relative_to(made.folder)
            path.symlink_to(os.path.relpath(target, path.parent) if is_inside else target)
        elif mode == SUBMODULE:
            if (working / ".git").exists() and Repository(working).find(name):
                _write(made, Repository(working), name)
            else:
                made.lacking.append(str(working.relative_to(made.root)))


def _redirect_absolute_paths(made: Export, repository: Repository) -> None:
    """A manifest, a Makefile or a source may spell out the path of the working tree."""
    if len(made.root.parts) < 3:  # a root such as /src may as well be the end of "$HERE/src"
        return
    spelt_out = re.compile(rb"(?:(?<![\w.-])|(?<=-[IL]))%b(?![\w.-])" % re.escape(bytes(made.root)))
    for file in repository.files_with(made.commit, str(made.root)):
        if not (copy := made.folder / file.relative_to(made.root)).is_symlink():
            copy.write_bytes(spelt_out.sub(lambda _: bytes(made.folder), copy.read_bytes()))


def _link_neighbours(made: Export) -> None:
    """So that a path such as `../library` still leads to what lies beside the repository."""
    with suppress(PermissionError):
        neighbours = [each for each in made.root.parent.iterdir() if each.name != ".git"]
        for each in sorted(neighbours, key=os.path.isfile)[:_MOST_NEIGHBOURS]:
            if each != made.root:
                made.folder.with_name(each.name).symlink_to(made.path_for(each))
