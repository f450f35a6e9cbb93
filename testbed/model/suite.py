"""The interface between the host and a suite. docs/add-a-game.md is its tutorial.

A suite is one problem that entrants compete on, such as solving Eight Off. The host finds the
entrants, runs them in worker processes, times them and reports on them. All that it knows of the
problem is what the suite's `Suite` object tells it.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import count, takewhile
from pathlib import Path
from typing import Any, TypeVar

from testbed.model.findings import CheckResult, Finding
from testbed.model.hooks import bind_hooks
from testbed.model.mixins import InVariant
from testbed.model.plugin import SOLVER_NAMES, LoadedPlugin, PluginInfo, require_valid_info
from testbed.model.settings import PluginOptions, Settings
from testbed.util.errors import InputError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Workload(InVariant):
    """A piece of work to time, made of `size` items. `item` names one of them, such as "deal".

    `question` heads the report's advice on which entrant to use, such as "To solve Eight Off". An
    entrant that is too slow for all the items runs a sample of at least `smallest`. Workloads with
    a `scale` of the same name, such as `("players", 4)`, stand side by side, smallest first.
    """

    name: str
    size: int
    summary: str
    question: str = ""
    _: KW_ONLY
    item: str = "game"
    smallest: int = 8
    scale: tuple[str, int] | None = None
    #: A language, if the loop is in that one whatever the entrant's own.
    called_from: str = field(default="", repr=False)
    # The host fills in these three.
    suite: str = field(default="", repr=False)
    variant: str = field(default="", repr=False)
    default_variant: str = field(default="", repr=False)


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
    ones, so there can be many passes, and samples of different sizes count as the same work. A pass
    takes at least `shortest_pass` seconds, which can hide the fixed cost of a bulk case.

    Otherwise a round goes through the cases in order, for at most about `complete_within` seconds.
    A task with a `population` may offer that too: `whole()` gives bulk cases that together hold
    every item once, for an entrant that can do them all in that time.

    A bulk case may need a step just before the clock starts and another just after it stops, as
    when it is sent to another process. `around(case)` is then a context manager that does both,
    and passes of random draws are made long enough to hide the cost of a message. If the entrant
    worked in those steps, `extra_seconds(case, seconds)` says how much to add to the clock's.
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
    whole: Callable[[], Sequence[Any]] | None = None
    extra_seconds: Callable[[Any, float], float] | None = None

    @property
    def is_sent(self) -> bool:
        """Whether its cases go to another process, as far as the host can tell."""
        return self.around is not nullcontext


@dataclass(frozen=True)
class Figure:
    """One measure of how well an entrant plays. `text` is how the report prints `value`."""

    title: str
    value: float
    text: str
    lower_wins: bool = False

    def __post_init__(self) -> None:
        if not math.isfinite(self.value):  # a results file could not hold it
            raise ValueError(f"the figure {self.title!r} must be a finite number, not {self.value}")


@dataclass(frozen=True)
class Quality:
    """Figures that were measured on so many `cases`. The first is the most important.

    `gave_up` is the share of those cases, from 0 to 1, that the entrant left unanswered. Giving up
    is quick, so an entrant that often does is not ranked for speed.

    A slow entrant is judged on only the first few cases. `prefixes` has the quality on such first
    cases, so that a report can compare two entrants on the cases that they share.
    """

    cases: int
    figures: Sequence[Figure]
    gave_up: float = 0.0
    prefixes: "Sequence[Quality]" = field(default=(), repr=False)

    @staticmethod
    def with_prefixes(
        results: Sequence[Result], judge: Callable[[Sequence[Result]], "Quality"], smallest: int = 8
    ) -> "Quality":
        """`judge` of all the results, and of the first `smallest`, twice as many, and so on."""
        sizes = takewhile(lambda size: size < len(results), (smallest << n for n in count()))
        return replace(judge(results), prefixes=tuple(judge(results[:size]) for size in sizes))

    @property
    def by_cases(self) -> dict[int, "Quality"]:
        return {each.cases: each for each in (*self.prefixes, self)}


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
    #: The variant of the game that this object is for, if the game has any. See `in_variant`.
    variant: str = ""
    #: The variant that labels and the names of benchmarks leave out.
    default_variant: str = ""

    @abstractmethod
    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        """The check in one process. Its cases must follow from `settings.seed` and the depth."""

    def check_shard(self, solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
        """One part of the exhaustive check, if `check` returned a plan for one."""
        raise NotImplementedError(f"{self.name} plans an exhaustive check, but has no check_shard")

    @abstractmethod
    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        """None if the entrant takes no part in that workload.

        Each round has a new `seed`, and the cases should follow from it.
        """

    def quality(self, solver: LoadedPlugin, workload: str, seed: int) -> Quality | None:
        """How well the entrant does at a workload, for the report to set against its speed."""
        return None

    @property
    def name_with_variant(self) -> str:
        """For the host's messages: `NAME/VARIANT`, or just `NAME` in the default variant."""
        return self.name if self.variant == self.default_variant else f"{self.name}/{self.variant}"

    def in_variant(self, name: str) -> "Suite":
        """The suite for another variant of the game. Raises InputError if there is no such one."""
        raise InputError(f"{self.name} has no variants")

    # Override the rest only if plugins are something other than Python hooks with no set-up.

    def open_plugin_file(self, path: Path, options: PluginOptions) -> object | None:
        """A picklable plugin for a file that is not Python; None if it is not of this suite's kind.

        This runs in the host process, so it must not run any of the plugin's code.
        """
        return None

    def load_plugin(self, plugin: object, options: PluginOptions) -> LoadedPlugin:
        """Validate an imported module or object, or what `open_plugin_file` returned.

        Raises a Fault if it is not a plugin of this suite.
        """
        prefix = f"{self.name}_"
        hooks = bind_hooks(plugin, self.hooks, prefix=prefix, required=("info", *self.required))
        info = hooks["info"]()
        # A solver may give its name with the game's name before it, or without.
        names = SOLVER_NAMES._replace(pattern=rf"({re.escape(self.name)}\.)?{SOLVER_NAMES.pattern}")
        require_valid_info(info, f"{prefix}info", PluginInfo, names, self.in_variant)
        return LoadedPlugin(f"{self.name}.{info.name.rpartition('.')[2]}", hooks, info=info)

    def plugin_started(self, solver: LoadedPlugin) -> AbstractContextManager[object]:
        """Set the entrant up, and afterwards clean up.

        The host does this around every other use of the entrant, except `check`. That is left to
        start and stop the entrant itself, so that it can test both.
        """
        return nullcontext()
