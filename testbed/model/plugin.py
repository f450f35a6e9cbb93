"""What a plugin says about itself, and the plugin once a worker has loaded it."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from testbed.model.findings import Fault, Finding
from testbed.model.settings import PathLike
from testbed.util.errors import InputError

#: What an entrant is made of: hooks, in Python or in a C header; one Python function; or a program
#: that runs in a process of its own, as a JavaScript function does too.
Kind: TypeAlias = Literal["hooks", "function", "program"]


@dataclass(frozen=True)
class PluginInfo:
    """What a plugin's `info` hook returns. A game's solver is then known as `GAME.name`.

    `summary` is a few words for lists and reports. `unavailable`, when not empty, says why the
    plugin cannot run here. With `needs_compiler`, it is also unavailable without a C compiler.
    `installation` tells a report's reader how to get what it wraps, as in "pip install treys".

    `variants` are those that it plays, if its suite has any. The first is its default.

    `data_files` are files or folders that the plugin reads, relative to its folder. They count as
    part of it, and travel with it to a cluster. `revision` lets a checkpoint of an installed plugin
    resume after its source has been tuned, unless the job is a check or a proof. Give a new one
    when its answers change.
    """

    name: str
    _: KW_ONLY
    summary: str = ""
    language: str = "Python"
    needs_compiler: bool = False
    unavailable: str = ""
    installation: str = ""
    data_files: Sequence[PathLike] = ()
    revision: str = ""
    variants: Sequence[str] = ()


@dataclass(frozen=True)
class LoadedPlugin:
    """A plugin in a worker. `hooks` has those that it implements, without the suite's prefix."""

    name: str
    hooks: Mapping[str, Callable[..., Any]] = field(repr=False)
    info: PluginInfo = field(default=PluginInfo(""), kw_only=True, repr=False, compare=False)
    kind: Kind = field(default="hooks", kw_only=True, repr=False)

    def limit(self, hook: str, *, least: int, default: int) -> int:
        """Call an optional hook that gives the largest size that the plugin handles."""
        most = self.hooks.get(hook, lambda: default)()
        if not isinstance(most, int) or most < least:
            said = f"{self.name.partition('.')[0]}_{hook} must give {least} or more"
            raise Fault(Finding("hook", f"{said}, not {most!r:.40}."))
        return most


class NameRule(NamedTuple):
    """What the entrants of a suite may be called, as a pattern and in words."""

    entrant: str  # such as "a solver"
    pattern: str
    words: str

    def allows(self, name: object) -> bool:
        return isinstance(name, str) and re.fullmatch(self.pattern, name, re.ASCII) is not None

    def require(self, name: str) -> None:
        if not self.allows(name):
            raise InputError(f"{name!r} cannot name {self.entrant}: use {self.words}")


SOLVER_NAMES = NameRule(
    "a solver", r"[A-Za-z]\w{0,23}", "a letter and then up to 23 letters, digits or underscores"
)


def require_valid_info(
    info: object,
    hook: str,
    info_type: type[PluginInfo],
    names: NameRule,
    find_variant: Callable[[str], object],
) -> None:
    """`info` is what `hook` returned. `find_variant` raises InputError for an unknown variant."""

    def fault(problem: str) -> Fault:
        return Fault(Finding("hook", f"{hook} {problem}{'' if problem[-1] in '.?' else '.'}"))

    if not isinstance(info, info_type):
        raise fault(f"must return a testbed.{info_type.__name__}, not {info!r:.60}")
    if not names.allows(info.name):
        raise fault(f"gives the name {info.name!r:.60}; a name is {names.words}")
    for text in ("summary", "language", "unavailable", "installation", "revision"):
        if not isinstance(getattr(info, text), str):
            raise fault(f"must give {text} as a string")
    is_list = isinstance(info.data_files, list | tuple)
    if not is_list or not all(isinstance(file, str | os.PathLike) for file in info.data_files):
        raise fault('must give data_files as a list of paths, such as ["table.bin"]')
    if not isinstance(info.variants, list | tuple):
        raise fault(f"must give variants as a list of names, not {info.variants!r:.60}")
    for variant in info.variants:
        try:
            find_variant(variant)
        except InputError as error:
            raise fault(f"gives a variant that cannot be played: {error}") from None
