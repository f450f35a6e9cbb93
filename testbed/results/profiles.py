"""What `testbed profile` found. The fields are those of its JSON."""

from dataclasses import dataclass

from testbed.model.mixins import AsJson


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


@dataclass(frozen=True)
class Profile(AsJson):
    name: str
    suite: str
    by_function: ByFunction | None
    by_hook: ByHook | None
