"""Everything that a user can choose about a check or a benchmark."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from testbed.util.errors import InputError

Depth: TypeAlias = Literal["auto", "quick", "exhaustive"]
Effort: TypeAlias = Literal["quick", "normal", "rigorous"]
Takes: TypeAlias = Literal["list", "arguments", "text", "hole-board", "array"]
Winners: TypeAlias = Literal["indexes", "flags"]
PathLike: TypeAlias = str | os.PathLike[str]

#: As the value of `--variant`, it stands for every variant that an entrant declares.
ALL_VARIANTS = "all"


class _DefaultSeed(int):
    """Unlike the same number from a user, it does not fix the cases that are timed."""


def only_with(*kinds: str) -> dict[str, Sequence[str]]:
    """Marks a key that suits only a manifest with a "header", a "function" or a "command"."""
    return {"kinds": kinds}


@dataclass(frozen=True, kw_only=True)
class PluginOptions:
    """What a plugin needs beyond its own file. Each field is also a key of a manifest.

    Those from `name` on are for an entrant without hooks. `cards` is how it writes the ten of
    spades, `make_card` names a function that turns that into its own card, and `takes` is the form
    in which it wants a hand. With `compares`, it takes two hands, and with `winners` those of a
    table. `value` is the attribute or key of its result that holds its answer.
    """

    sources: Sequence[PathLike] = ()
    include: Sequence[PathLike] = field(default=(), metadata=only_with("header"))
    flags: Sequence[str] = field(default=(), metadata=only_with("header"))
    libraries: Sequence[PathLike] = field(default=(), metadata=only_with("header"))
    workdir: PathLike | None = field(default=None, metadata=only_with("header"))
    lower_wins: bool = False
    name: str | None = None
    cards: str | None = field(default=None, metadata=only_with("function", "command"))
    takes: Takes | None = field(default=None, metadata=only_with("function"))
    compares: bool = field(default=False, metadata=only_with("function", "command"))
    winners: Winners | None = field(default=None, metadata=only_with("function"))
    make_card: str | None = field(default=None, metadata=only_with("function"))
    value: str | None = field(default=None, metadata=only_with("function"))

    def __post_init__(self) -> None:
        for name in ("sources", "include", "flags", "libraries"):
            _require_list(name, getattr(self, name))
        if self.takes is not None:
            _require_one_of("takes", self.takes, Takes)
        if self.winners is not None:
            _require_one_of("winners", self.winners, Winners)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to check and time. The fields are the options of the command line.

    `depth` is how much to check (`--quick` or `--exhaustive`), and `effort` is how long to time.
    An empty `workloads` means all of them. Unless a `seed` is given, each run times new cases.
    `jobs` is the number of worker processes: by default
    one for each core, but at most four except in a long job. `timeout` is in seconds without
    progress and `memory_limit` in MB, both for each worker. `scheduler` and `checkpoint` are for
    long jobs. `options` apply to the plugins that are given by path.

    `variant` is one variant's name, or several, or "all". Without it, each entrant is taken in its
    first. With `up_to_suits`, an exhaustive check may leave out the cases that differ from one
    that it has only in the names of their suits.

    `catalogue` adds the catalogue of public libraries to the plugins that are named, and installs
    those libraries in the cache.
    """

    depth: Depth = "auto"
    effort: Effort = "normal"
    workloads: Sequence[str] = ()
    seed: int = _DefaultSeed(1)
    jobs: int | None = None
    timeout: float = 20.0
    memory_limit: int = 2048
    sanitize: bool = False
    scheduler: str | None = None
    checkpoint: PathLike | None = None
    options: PluginOptions = field(default_factory=PluginOptions)
    variant: str | Sequence[str] = ()
    up_to_suits: bool = False
    catalogue: bool = False

    def __post_init__(self) -> None:
        _require_one_of("depth", self.depth, Depth)
        _require_one_of("effort", self.effort, Effort)
        _require_list("workloads", self.workloads)
        names = self.variant if isinstance(self.variant, list | tuple) else [self.variant]
        if not all(isinstance(name, str) for name in names):
            raise InputError(f"variant must be a name or a list of names, not {self.variant!r:.40}")
        if self.up_to_suits and self.depth != "exhaustive":
            raise InputError("--up-to-suits goes with --exhaustive")
        if self.seed < 0:
            raise InputError("seed must be 0 or more")
        for name in ("jobs", "timeout", "memory_limit"):
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise InputError(f"{name.replace('_', ' ')} must be more than 0")

    @property
    def is_seeded(self) -> bool:
        """Whether the user gave the seed."""
        return not isinstance(self.seed, _DefaultSeed)


def as_names(given: str | Sequence[str]) -> tuple[str, ...]:
    """One name, or each of several once."""
    return (given,) if isinstance(given, str) else tuple(dict.fromkeys(given))


def call_flags(options: PluginOptions) -> list[str]:
    """The options that say how to call an entrant and read its answers, as a user types them."""
    words = []
    for name in ("cards", "make_card", "takes", "winners", "value"):
        if given := getattr(options, name):
            words += [f"--{name.replace('_', '-')}", given]
    if options.compares:
        words.append("--compares")
    return [*words, "--lower-wins"] if options.lower_wins else words


def _require_one_of(name: str, value: object, choices: object) -> None:
    if value not in get_args(choices):
        raise InputError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r:.40}")


def _require_list(name: str, value: object) -> None:
    if isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be a list, such as [{os.fspath(value)!r}]")
