"""Getting the tallies of some matchups: counted or sampled, at once or as a long job."""

import hashlib
import logging
import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib import import_module
from os import PathLike
from typing import Any, NamedTuple

from testbed import InputError, Settings, games
from testbed.games import LoadedPlugin, MachineError, Unavailable
from testbed_equity import refereeing
from testbed_equity.calculators.tuned import counting
from testbed_equity.rules import Matchup, Tally, is_array, margin

MOST_TRIALS = 10**13
#: Work that takes longer than this is sampled, or else is a long job. A shard takes about as long.
_BRIEF_SECONDS = 2.0
_FEW_DEALS = 1000
_WARNING_SECONDS, _MOST_SECONDS = 60, 366 * 86_400
#: Seconds. A shard may take much longer than its estimate, and may show no progress meanwhile.
_LEAST_TIMEOUT = 120
#: The first of these that is brief is used.
_DEFAULT_TRIALS = (10**7, 10**6, 10**5, 10**4, 10**3)
#: Other calculators are promised a whole flop or none, and are never asked for a breakdown.
_BUILT_IN = ("equity.tuned", "equity.plain")

_log = logging.getLogger("testbed")


@dataclass(frozen=True, kw_only=True)
class Method:
    """The user's choices. `solver` is a calculator, and `plugin` an evaluator for the plain one."""

    exact: bool = False
    trials: int | None = None
    solver: str | PathLike[str] | None = None
    plugin: str | PathLike[str] | None = None
    settings: Settings = field(default_factory=Settings)

    def __post_init__(self) -> None:
        trials = self.trials
        if trials is not None and not (isinstance(trials, int) and 1 <= trials <= MOST_TRIALS):
            raise InputError(f"trials must be a whole number from 1 to {MOST_TRIALS:,}")
        if self.exact and trials:
            raise InputError("give either --exact or --trials")
        if self.plugin and (self.solver or self.must_be_a_job):
            raise InputError("--plugin goes without --solver, --checkpoint and --scheduler")
        if self.must_be_a_job and not (self.exact or trials):
            raise InputError("--scheduler and --checkpoint go with --exact or --trials")

    @property
    def must_be_a_job(self) -> bool:
        return bool(self.settings.checkpoint or self.settings.scheduler)


class Answer(NamedTuple):
    """A tally for each matchup, from so many trials each; or exact, if `trials` is None."""

    tallies: list[Tally]
    trials: int | None

    def margins(self, tally: Tally) -> Sequence[float]:
        """The sampler's own margins, or else the widest that shares from 0 to 1 could have."""
        if self.trials is None:
            return [0.0] * len(tally.equities)
        return tally.margins or [margin(e, e * (1 - e), self.trials) for e in tally.equities]


def calculate(matchups: Sequence[Matchup], method: Method) -> Answer:
    if method.solver or method.plugin:
        return _calculate(matchups, method, "plain")
    try:
        if len(matchups) == 1 and _is_surely_brief(matchups[0], method):
            return Answer([counting.count(matchups[0])], None)
        return _calculate(matchups, method, "tuned")
    except Unavailable as reason:
        if isinstance(reason, MachineError) or method.must_be_a_job:
            raise
        _log.warning("The plain calculator is used, which is much slower: %s", reason)
        return _calculate(matchups, method, "plain")


def _is_surely_brief(matchup: Matchup, method: Method) -> bool:
    """Whether it is a count of microseconds, which would take longer to estimate than to do."""
    if method.trials or method.must_be_a_job or matchup.rules.is_omaha:
        return False
    return all(matchup.ranges) and math.prod(map(len, filter(None, matchup.ranges))) <= _FEW_DEALS


def _calculate(matchups: Sequence[Matchup], method: Method, built_in: str) -> Answer:
    settings, trials = method.settings, method.trials
    with _calculator(method, built_in) as call:
        name, hooks = call(_name_and_hooks, matchups[0].variant)
        if name not in _BUILT_IN and any(len(each.board) in (1, 2) for each in matchups):
            raise InputError(f"{name} takes a board of 3 to 5 cards, or none; leave out --solver")
        if name not in _BUILT_IN and matchups[0].by:
            raise InputError(f"{name} gives no equity by {matchups[0].by}; leave out --solver")

        def is_brief(trials: int | None) -> bool:
            return bool(sum(call(_seconds, matchups, trials)) <= _BRIEF_SECONDS)

        if not (method.exact or trials):
            if is_brief(None) and all(tallies := call(_ask, matchups, None, settings.seed)):
                return Answer(tallies, None)
            trials = next(filter(is_brief, _DEFAULT_TRIALS), _DEFAULT_TRIALS[-1])
        if ("count" if trials is None else "sample") not in hooks:
            raise _declined(name, matchups[0], trials)
        estimates = call(_seconds, matchups, trials)
        if trials and sum(estimates) > _BRIEF_SECONDS and name == "equity.tuned":
            # Ranges that overlap too much are refused here, and not as the fault of a worker.
            call(_ask, matchups[:1], min(trials, _DEFAULT_TRIALS[-1]), settings.seed)
        _announce(sum(estimates))
        can_be_cut = not method.plugin and (trials or "count_part" in hooks)
        if method.must_be_a_job and not can_be_cut:
            raise InputError(f"{name} has no hook equity_count_part, which a long job needs")
        if not can_be_cut or (sum(estimates) <= _BRIEF_SECONDS and not method.must_be_a_job):
            if not all(tallies := call(_ask, matchups, trials, settings.seed)):
                raise _declined(name, matchups[tallies.index(None)], trials)
            return Answer(tallies, trials)
    parts = min(math.ceil(max(estimates) / _BRIEF_SECONDS) or 1, trials or MOST_TRIALS)
    return _as_a_long_job(matchups, trials, method.solver or built_in, settings, parts)


def _as_a_long_job(
    matchups: Sequence[Matchup],
    trials: int | None,
    solver: str | PathLike[str],
    settings: Settings,
    parts: int,
) -> Answer:
    """Cut each matchup into `parts` shards, and add up their tallies."""
    # Another release may estimate differently, so a job that has begun keeps its own shards.
    parts = games.shards_in_checkpoint(settings) // len(matchups) or parts
    sums = games.map_shards(
        "equity",
        [solver],
        _run_shard,
        *(matchups, trials, settings.seed, parts),
        shards=len(matchups) * parts,
        settings=replace(settings, timeout=max(settings.timeout, _LEAST_TIMEOUT)),
        merge=_merged,
        name="count" if trials is None else "sample",
        parameters={"matchups": _digest(matchups), "trials": trials},
    )
    return Answer(
        [refereeing.tally_of(sums[str(number)]) for number in range(len(matchups))], trials
    )


@contextmanager
def _calculator(method: Method, built_in: str) -> Iterator[Callable[..., Any]]:
    """Yields a function that calls `function(calculator, ...)` wherever the calculator runs.

    Unless the user chose one, that is in this process: starting another would be most of the time.
    """
    if method.solver:
        with games.connect("equity", method.solver, replace(method.settings, variant=())) as link:
            yield link.call
    elif method.plugin:
        from testbed import poker
        from testbed_equity.calculators.plain import Plain

        with poker.evaluator(method.plugin, settings=method.settings) as evaluate:
            yield _caller(Plain(evaluate))
    else:
        module = import_module(f"testbed_equity.calculators.{built_in}")
        yield _caller(getattr(module, "plugin", module))


def _caller(plugin: object) -> Callable[..., Any]:
    calculator = refereeing.in_process(plugin)
    return lambda function, *arguments: function(calculator, *arguments)


def _declined(name: str, matchup: Matchup, trials: int | None) -> Unavailable:
    work = "count" if trials is None else "sample"
    return Unavailable(f"{name} does not {work} {matchup.in_words}")


def _announce(seconds: float) -> None:
    if seconds > _MOST_SECONDS:
        raise InputError("that would take more than a year of CPU time; try --trials 10000000")
    if seconds > _WARNING_SECONDS:
        _log.warning("This will take about %s of CPU time.", games.long_duration(seconds))


def _merged(total: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    """The keys are the numbers of matchups, and `order` if the order of the hands matters."""
    if total.get("order", more.get("order")) != more.get("order"):
        raise InputError(
            "this checkpoint was begun with the same hands in another order, which cuts the count "
            "differently. Give the ranges as they were given then, or name another checkpoint"
        )
    sums = {
        n: refereeing.add_sums(total[n], more[n]) for n in total.keys() & more.keys() - {"order"}
    }
    return total | more | sums


def _digest(matchups: Sequence[Matchup]) -> str:
    """What a checkpoint knows the matchups by. It does not depend on how they were typed."""
    facts: list[object] = []
    for each in matchups:
        facts += [each.variant, sorted(each.board), sorted(each.dead)]
        facts += [
            hands if is_array(hands) else hands and sorted(hands.items()) for hands in each.ranges
        ]
        facts += [each.by] if each.by else []
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _seed_of(seed: int, shard: int) -> int:
    """The shards of one job all get different seeds."""
    return (random.Random(seed).getrandbits(32) + shard) % 2**32


# The rest run where the calculator is.


def _name_and_hooks(calculator: LoadedPlugin, variant: str) -> tuple[str, list[str]]:
    if variant not in (played := calculator.info.variants or [variant]):
        raise InputError(f"{calculator.name} plays {games.listing(played)}, and not {variant}")
    return calculator.name, list(calculator.hooks)


def _seconds(
    calculator: LoadedPlugin, matchups: Sequence[Matchup], trials: int | None
) -> list[float]:
    return [refereeing.seconds(calculator, matchup, trials) for matchup in matchups]


def _ask(
    calculator: LoadedPlugin, matchups: Sequence[Matchup], trials: int | None, seed: int
) -> list[Tally | None]:
    tallies = []
    for number, matchup in enumerate(matchups):
        tally = refereeing.ask(calculator, matchup, trials, _seed_of(seed, number))
        if tally and trials is None:
            refereeing.require_one_pot(calculator.name, matchup, tally)
        elif tally and tally.cases != trials:
            tally = refereeing.tally_of(refereeing.sums_of(tally, trials))
        tallies.append(tally)
    return tallies


def _run_shard(
    calculators: Sequence[LoadedPlugin],
    shard: int,
    matchups: Sequence[Matchup],
    trials: int | None,
    seed: int,
    parts: int,
) -> dict[str, Any]:
    (calculator,), (number, part) = calculators, divmod(shard, parts)
    if trials is None:
        tally = refereeing.ask_part(calculator, matchups[number], part, parts)
    else:
        trials = len(range(part, trials, parts))
        tally = refereeing.ask(calculator, matchups[number], trials, _seed_of(seed, shard))
    if tally is None:
        raise _declined(calculator.name, matchups[number], trials)
    result: dict[str, Any] = {str(number): refereeing.sums_of(tally, trials)}
    # Only tuned, and only with two hole cards, sorts the hands before it cuts a count into parts.
    is_sorted = calculator.name == "equity.tuned" and not matchups[0].rules.is_omaha
    if (trials is None and not is_sorted) or matchups[0].by == "combo":
        order = repr([each.ranges for each in matchups])
        result["order"] = hashlib.sha256(order.encode()).hexdigest()
    return result
