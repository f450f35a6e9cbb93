"""The interface between the host and a suite. docs/add-a-game.md is its tutorial.

A suite is one problem that entrants compete on: poker, Eight Off, and so on. The host finds the
entrants, runs them in worker processes, times them and reports on them. All that it knows of the
problem is what the suite's `Suite` object tells it.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Any

from testbed.model.findings import CheckResult, Fault, Finding
from testbed.model.hooks import bind_hooks
from testbed.model.plugin import LoadedPlugin, NameRule, PluginInfo
from testbed.model.settings import PluginOptions, Settings
from testbed.util.errors import InputError


@dataclass(frozen=True)
class Workload:
    """A piece of work to time, made of `size` items. `item` names one of them, such as "deal".

    `question` heads the report's advice on which entrant to use, such as "To solve Eight Off". An
    entrant that is too slow for all the items runs a sample of at least `smallest`. Workloads with
    a `scale` of the same name, such as `("players", 4)`, are reported as one series.
    """

    name: str
    size: int
    summary: str
    question: str = ""
    _: KW_ONLY
    item: str = "game"
    smallest: int = 8
    scale: tuple[str, int] | None = None
    # The host fills in these two.
    suite: str = field(default="", repr=False)
    variant: str = field(default="", repr=False)


@dataclass(frozen=True)
class Task:
    """How one entrant runs one workload. Only `attempt(case)` is timed.

    `case(n)` makes the nth case. A slow entrant gets only the first few, so they must be typical.
    They should all differ, since an entrant may remember its answers. The case just past the
    workload's size is the warm-up; if `case` cannot make that one, the last is used.
    `attempt` must finish any lazy answer, such as a generator.
    `verify(case, answer)` raises a Fault for a wrong answer, which voids the entrant's times.

    An entrant may be so fast that a Python call for each item would be most of its time. Then set
    `bulk`. `case` is given a range of item numbers, and makes one case that holds about that many
    items; its `len` is the exact number. `batch` tells the report that the entrant itself works on
    many items in one call.

    If `case` calls the entrant, say to play the game that is then timed, set `uses_solver`. The
    cases are then made in another process, and so must be picklable.

    If items are drawn at random and all cost about the same, set `population` to how many there
    are to draw from. `case` must then take numbers past the workload's size. Every pass gets new
    ones, so there can be many passes, and samples of different sizes count as the same work.

    A bulk case may need a step just before the clock starts and another just after it stops, as
    when it is sent to another process. `around(case)` is then a context manager that does both,
    and the passes are made long enough to hide the cost of a message.

    The workload is sampled if all of it would take more than `complete_within` seconds. A random
    sample takes at least `shortest_pass` seconds, which can hide the fixed cost of a bulk case.
    """

    case: Callable[[Any], Any]
    attempt: Callable[[Any], Any]
    verify: Callable[[Any, Any], object]
    _: KW_ONLY
    bulk: bool = False
    batch: bool = False
    complete_within: float = 1.0
    uses_solver: bool = False
    population: int = 0
    around: Callable[[Any], AbstractContextManager[object]] = nullcontext
    shortest_pass: float = 0.0


@dataclass(frozen=True)
class Figure:
    """One measure of how well an entrant plays. `text` is how the report prints `value`."""

    title: str
    value: float
    text: str
    lower_wins: bool = False


@dataclass(frozen=True)
class Quality:
    """Figures that were measured on so many `cases`. The first is charted against speed.

    `gave_up` is the share of those cases, from 0 to 1, that the entrant left unanswered. Giving up
    is quick, so an entrant that often does is not ranked for speed.
    """

    cases: int
    figures: Sequence[Figure]
    gave_up: float = 0.0


class Suite(ABC):
    """A subclass sets `name`, `hooks` and `workloads`, and writes `check` and `task`.

    A method that takes `solver` runs in a worker process, and `solver` is the entrant there.
    """

    name: str
    #: A class of `@hookspec` methods. One is `NAME_info`, which returns a `testbed.PluginInfo`.
    hooks: type
    #: The other hooks that every entrant must have, without the prefix.
    required: Collection[str] = ()
    #: The first is the one that the report leads with.
    workloads: Sequence[Workload]
    #: A working solver for `testbed new` to copy, with `{{ name }}` in place of its name.
    template: Path | None = None

    @abstractmethod
    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        """The check in one process. Its cases must follow from `settings.seed` and the depth."""

    def check_shard(self, solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
        """One part of the exhaustive check, if `check` returned a plan for one."""
        raise NotImplementedError(f"{self.name} plans an exhaustive check, but has no check_shard")

    @abstractmethod
    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        """None if the entrant takes no part in that workload."""

    def quality(self, solver: LoadedPlugin, workload: str, seed: int) -> Quality | None:
        """How well the entrant does at a workload, for the report to set against its speed."""
        return None

    # Override the rest only if entrants are something other than Python hooks with no set-up.

    #: The variant of the game that this object is for, if the game has any. See `in_variant`.
    variant: str = ""
    info_type: type[PluginInfo] = PluginInfo
    name_rule = NameRule(
        "a solver", r"[A-Za-z]\w{0,23}", "a letter and then up to 23 letters, digits or underscores"
    )

    @property
    def hook_prefix(self) -> str:
        return f"{self.name}_"

    @property
    def entrant_prefix(self) -> str:
        """What the host puts before the name that a plugin gives itself."""
        return f"{self.name}."

    def in_variant(self, name: str) -> "Suite":
        """The suite for another variant of the game. Raises InputError if there is no such one."""
        raise InputError(f"{self.name} has no variants")

    def open_plugin_file(self, path: Path, options: PluginOptions) -> object | None:
        """A picklable plugin for a file that is not Python; None if it is not of this suite's kind.

        This runs in the host process, so it must not run any of the plugin's code.
        """
        return None

    def open_function(self, reference: str, options: PluginOptions) -> object | None:
        """The same for `FILE:FUNCTION` or `MODULE:FUNCTION`, if a function can be an entrant."""
        return None

    def is_plugin_file(self, path: Path) -> bool:
        """Whether such a file is the plugin that a user means by naming its folder."""
        return False

    def accepts_plugin(self, plugin: object) -> bool:
        return hasattr(plugin, f"{self.hook_prefix}info")

    def load_plugin(self, plugin: object, options: PluginOptions) -> LoadedPlugin:
        """Validate a module or an object as an entrant. Raises a Fault if it is not one."""
        required = ("info", *self.required)
        hooks = bind_hooks(plugin, self.hooks, prefix=self.hook_prefix, required=required)
        info = hooks["info"]()
        if problem := _problem_with(info, self):
            end = "" if problem.endswith("?") else "."
            raise Fault(Finding("hook", f"{self.hook_prefix}info {problem}{end}"))
        name = self.entrant_prefix + info.name.removeprefix(self.entrant_prefix)
        return LoadedPlugin(name, hooks, info=info)

    def plugin_started(self, solver: LoadedPlugin) -> AbstractContextManager[object]:
        """Set the entrant up, and afterwards clean up.

        The host does this around every other use of the entrant, except `check`. That is left to
        start and stop the entrant itself, so that it can test both.
        """
        return nullcontext()

    def start_up_probe(self, solver: LoadedPlugin, seed: int) -> Callable[[], object] | None:
        """Override this to have the report show each entrant's start-up time and memory.

        Do here whatever is not the entrant's start-up, such as compiling it. Return a function
        that uses the started entrant enough to bring its tables into memory.
        """
        return None

    def split_by_hook(self, solver: LoadedPlugin, seed: int) -> Mapping[str, Task]:
        """Override this to have `testbed profile` show how the time divides between the hooks.

        Give a task for each hook alone, under the hook's name; one called "together", which calls
        them all; and one called "loop", which calls none. Their items are those of the first
        workload, and must be drawn at random.
        """
        return {}

    def baseline_plugins(self, languages: Collection[str]) -> Sequence[str]:
        """Plugins that do no work, as `module:attribute`, to time beside entrants in `languages`.

        They show the cost of the timed loops. If there are none, the host times its own loop.
        """
        return ()

    def plugin_templates(self) -> Mapping[str, Mapping[str, Path]]:
        """For `testbed new`: each kind of plugin, with the Jinja template of each of its files."""
        if not self.template:
            return {}
        ours = Path(__file__).parents[1] / "templates"
        files = {
            f"{self.name}_{{name}}.py": self.template,
            f"test_{self.name}_{{name}}.py": ours / "test.py.jinja",
            "pyproject.toml": ours / "pyproject.toml.jinja",
        }
        return {self.name: files}


def _problem_with(info: object, suite: Suite) -> str:
    if not isinstance(info, suite.info_type):
        return f"must return a testbed.{suite.info_type.__name__}, not {info!r:.60}"
    short = info.name.removeprefix(suite.entrant_prefix) if isinstance(info.name, str) else None
    if not suite.name_rule.allows(short):
        return f"gives the name {info.name!r:.60}; a name is {suite.name_rule.words}"
    for text in ("summary", "language", "unavailable", "revision"):
        if not isinstance(getattr(info, text), str):
            return f"must give {text} as a string"
    is_list = isinstance(info.data_files, list | tuple)
    if not is_list or not all(isinstance(file, str | os.PathLike) for file in info.data_files):
        return 'must give data_files as a list of paths, such as ["table.bin"]'
    if not isinstance(info.variants, list | tuple):
        return f"must give variants as a list of names, not {info.variants!r:.60}"
    for variant in info.variants:
        try:
            suite.in_variant(variant)
        except InputError as error:
            return f"gives a variant that cannot be played: {str(error).removesuffix('.')}"
    return ""
