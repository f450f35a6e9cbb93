"""What `testbed profile` found, as JSON and in words for a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass

from testbed.model.mixins import AsJson
from testbed.reporting.document import Table, TextBlock, Verbatim, as_text
from testbed.util.text import counted, duration, three_digits

_MOST_FUNCTIONS = 15
_ABOUT_FUNCTIONS = """\
A function's share leaves out the functions that it calls. The profiler (cProfile) adds
time to every call, so it inflates small functions, and the loops that call them."""
_ABOUT_HOOKS = """\
Each time includes its loop's own cost. The empty loop shows about how much that is.
The shares are of the times alone, which need not add up to the time together: the CPU
overlaps the hooks' work, and a compiler drops work whose result no hook reads."""


@dataclass(frozen=True)
class FunctionTime:
    """`share`, from 0 to 1, leaves out what the function calls. A built-in has no file or line."""

    function: str
    file: str | None
    line: int | None
    share: float
    calls_per_item: float


@dataclass(frozen=True)
class ByFunction:
    """The functions, with the largest share first. Their shares and `loop_share` add up to 1."""

    workload: str
    item: str
    items: int
    functions: list[FunctionTime]
    #: The testbed's own loop, with the built-in functions that it calls.
    loop_share: float

    def blocks(self, name: str) -> Iterator[TextBlock]:
        rows = [
            [
                f"{each.share:.1%}",
                three_digits(each.calls_per_item),
                each.function,
                f"{each.file}:{each.line}" if each.file else "",
            ]
            for each in self.functions[:_MOST_FUNCTIONS]
        ]
        if rest := self.functions[_MOST_FUNCTIONS:]:
            share = sum(each.share for each in rest)
            rows.append([f"{share:.1%}", "", f"({len(rest):,} more, which --json lists)", ""])
        rows.append([f"{self.loop_share:.1%}", "", "(the testbed's loop)", ""])
        items = counted(self.items, self.item)
        yield f"{name} by function, on {items} of the workload {self.workload}"
        yield Table(["share", f"calls per {self.item}", "function", "where"], rows, numeric=[0, 1])
        yield Verbatim(_ABOUT_FUNCTIONS)


@dataclass(frozen=True)
class HookTime:
    """One hook in a loop of its own. `share` is of the sum of all the hooks' `seconds`."""

    hook: str
    seconds: float
    share: float


@dataclass(frozen=True)
class ByHook:
    """Times are per item, and include the loop. `loop_seconds` is for a loop that calls no hook."""

    workload: str
    item: str
    hooks: list[HookTime]
    together_seconds: float
    loop_seconds: float

    def blocks(self, name: str) -> Iterator[TextBlock]:
        rows = [[f"{e.hook} alone", duration(e.seconds), f"{e.share:.1%}"] for e in self.hooks]
        rows.append(["together", duration(self.together_seconds), ""])
        rows.append(["empty loop", duration(self.loop_seconds), ""])
        yield (
            f"{name} by hook, on the workload {self.workload}, "
            f"one {self.item} at a time and with no profiler"
        )
        yield Table.of_figures(["", f"time per {self.item}", "share"], rows)
        yield Verbatim(_ABOUT_HOOKS)


@dataclass(frozen=True)
class Profile(AsJson):
    name: str
    suite: str
    by_function: ByFunction | None
    by_hook: ByHook | None

    def text(self) -> str:
        parts = [part for part in (self.by_function, self.by_hook) if part]
        return as_text(block for part in parts for block in part.blocks(self.name))
