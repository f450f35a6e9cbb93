"""Asking the `git` program about a repository. Nothing here changes its files, index or refs."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from testbed.model.findings import Commit
from testbed.util.errors import InputError
from testbed.util.text import one_line

# Git sets these for its hooks. They would send every command to that hook's repository and index.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
# With these, writing an index of our own could write in the repository, or leave files out.
_TURNED_OFF = ("splitIndex", "sparseCheckout", "fsmonitor", "untrackedCache")
_OPTIONS = (
    "--no-optional-locks",  # or `git status` would refresh the index
    *(f for name in _TURNED_OFF for f in ("-c", f"core.{name}=false")),
    *("-c", f"core.hooksPath={os.devnull}"),
)
_SHALLOW = (
    " This clone is shallow, so it lacks older commits and perhaps other branches. Run `git fetch "
    "--unshallow`; in GitHub Actions, give actions/checkout `fetch-depth: 0`."
)
LINK, SUBMODULE = "120000", "160000"


class GitError(InputError):
    """Git refused. The message is its own."""


@dataclass(frozen=True)
class Repository:
    """`root` is the top of its working tree. The paths that the methods return are absolute."""

    root: Path

    @classmethod
    def around(cls, path: Path) -> Self:
        """The repository that holds a file or a folder, or that would if the path existed."""
        real = Path(os.path.realpath(path))
        folder = next(filter(os.path.isdir, (real, *real.parents)))
        try:
            return cls(Path(cls(folder)._git("rev-parse", "--show-toplevel")[:-1]).resolve())
        except GitError as error:
            reason = "" if "not a git repository" in str(error) else f" that git will read: {error}"
            raise InputError(f"the folder {folder} is in no git repository{reason}") from None

    def commit(self, revision: str) -> Commit:
        if not (found := self.find(revision)):
            advice = _SHALLOW if self._is_shallow() else ""
            raise InputError(f"the repository {self.root} has no commit {revision!r}.{advice}")
        return found

    def find(self, revision: str) -> Commit | None:
        if revision[:1] in ("", "-", "^") or "\0" in revision:  # an option, or all but a commit
            return None
        try:
            # In two steps, since `:/text` would take a suffix for more of its text.
            name = self._git("rev-parse", "--verify", "--quiet", revision).strip()
            return self._log("-1", f"{name}^{{commit}}")[0]
        except GitError:
            return None

    def commits_between(self, start: Commit, end: Commit, most: int) -> list[Commit]:
        """The last `most` commits of `start..end`, by first parents, oldest first."""
        return self._log("--first-parent", f"-{most}", f"{start.id}..{end.id}")[::-1]

    def parent(self, commit: Commit) -> Commit | None:
        """None for the first commit of all."""
        if not (parent := self.find(f"{commit.id}^")) and self._is_shallow():
            raise InputError(f"the history stops at {commit.short_id}.{_SHALLOW}")
        return parent

    def changed_between(self, old: Commit, new: Commit) -> list[Path]:
        options = ("-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none")
        return self._paths(self._git("diff-tree", *options, old.id, new.id))

    def uncommitted(self) -> tuple[list[Path], list[Path]]:
        """The tracked files that differ from HEAD, and the files and folders that are untracked."""
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=normal")
        entries = [entry for entry in self._git("status", *options).split("\0") if entry]
        changed = [self.root / entry[3:] for entry in entries if entry[0] != "?"]
        return changed, [self.root / entry[3:] for entry in entries if entry[0] == "?"]

    def ignored(self) -> list[Path]:
        """The files and folders that git ignores, but not what is inside such a folder."""
        options = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
        # Installed packages are no part of a commit, even if nobody has told git so.
        listing = self._git("ls-files", *options, "--exclude=node_modules")
        paths = dict.fromkeys(self._paths(listing))
        return [path for path in paths if paths.keys().isdisjoint(path.parents)]

    def has(self, commit: Commit, path: Path) -> bool:
        try:
            self._git("cat-file", "-e", f"{commit.id}:{path.relative_to(self.root)}")
        except GitError:
            return False
        return True

    def words_in(self, commit: Commit, words: Sequence[str]) -> set[str]:
        """Those of the words that the commit's text files have, apart from its .gitignore."""
        patterns = "".join(f"{word}\n" for word in words if word.strip())
        options = ("-I", "-F", "-w", "-o", "-h", "--no-color", "--no-line-number", "--no-column")
        try:
            where = (commit.id, "--", ":!*.gitignore")
            found = patterns and self._git("grep", *options, "-f", "-", *where, stdin=patterns)
        except GitError:  # as when it finds none
            return set()
        return set(found.splitlines())

    def files_with(self, commit: Commit, text: str) -> list[Path]:
        """The commit's text files that have the text."""
        try:
            names = self._git("grep", "-I", "-F", "-l", "-z", "--no-color", "-e", text, commit.id)
        except GitError:  # as when it finds none
            return []
        return self._paths(names.replace(f"{commit.id}:", ""))

    def write_tree(self, commit: str, folder: Path, index: Path) -> list[tuple[str, str, Path]]:
        """Write the commit's files as a checkout would. Returns each one's mode, id and path there.

        `index` is a file for git to use in place of the user's index. `git archive` would need
        none, but it leaves out or rewrites the files that .gitattributes marks for export.
        """
        own = {"GIT_INDEX_FILE": str(index), "GIT_WORK_TREE": str(folder)}
        own["GIT_DIR"] = self._git("rev-parse", "--absolute-git-dir")[:-1]
        there = Repository(folder)
        folder.mkdir(parents=True, exist_ok=True)
        there._git("read-tree", "--no-recurse-submodules", commit, variables=own)
        there._git("checkout-index", "--all", variables=own)
        index.unlink()
        listing = self._git("ls-tree", "-r", "-z", commit)
        entries = re.findall(r"(\d+) \w+ (\w+)\t([^\0]+)\0", listing)
        return [(mode, name, folder / path) for mode, name, path in entries]

    def _is_shallow(self) -> bool:
        return self._git("rev-parse", "--is-shallow-repository").strip() == "true"

    def _log(self, *which: str) -> list[Commit]:
        # Not `git log`, whose output depends on the user's configuration.
        text = self._git("rev-list", "--encoding=UTF-8", "--format=%s%x00", *which, "--")
        found = re.findall(r"commit (\w+)\n([^\0]*)\0", text)
        return [Commit(name, one_line(subject)) for name, subject in found]

    def _paths(self, listing: str) -> list[Path]:
        return [self.root / name for name in listing.split("\0") if name]

    def _git(
        self, *arguments: str, stdin: str = "", variables: dict[str, str] | None = None
    ) -> str:
        inherited = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
        try:
            done = subprocess.run(
                ["git", *_OPTIONS, *arguments],
                input=os.fsencode(stdin),
                capture_output=True,
                cwd=self.root,
                env=inherited | {"LC_ALL": "C"} | (variables or {}),
            )
        except FileNotFoundError:
            raise InputError("a revision needs the program git, which is not on the PATH") from None
        except OSError as error:
            raise GitError(f"git could not be run in {self.root}: {error.strerror}") from None
        if done.returncode:
            raise GitError(one_line(os.fsdecode(done.stderr)))
        return os.fsdecode(done.stdout)
