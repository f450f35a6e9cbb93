"""A solver's score, as a long job: its guesses over every answer.

If the solver plays at random, the score is estimated from a sample of independent games.
"""

import json
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import comb, sqrt
from pathlib import Path
from statistics import NormalDist
from typing import Any

from testbed import InputError, Settings, games
from testbed.games import DECK, Fault, Finding, LoadedPlugin, Shards
from testbed_guess import strategy
from testbed_guess.hands import mask_of
from testbed_guess.randomness import ADVICE, seed_solver, unless_random
from testbed_guess.refereeing import (
    FEEDBACK_SHARDS,
    next_guess,
    play,
    play_twice,
    walk_feedbacks,
    walk_range,
)
from testbed_guess.rules import SAMPLED_GAMES, Hand, as_hand

#: The answers in a shard, by the number of cards. With fewer cards, a shard is some feedbacks to
#: the opening; but with these, one feedback may have too many answers.
_ANSWERS_A_SHARD = {4: 2_000, 5: 20_000, 6: 20_000}
#: So many games are played twice before a score, to find randomness that no seed controls.
_TRIAL_GAMES = 3
#: All of an exact score hangs on one opening. A coin toss passes this many seeds once in a million.
_SEEDS_FOR_THE_OPENING = 20
#: The kind of finding by which a shard stops an exact score. It is never shown.
_RANDOM = "plays_at_random"

_SAMPLED_JOB = "sampled score"
_GAMES_A_SHARD = {1: 500, 2: 500, 3: 200, 4: 50, 5: 10, 6: 5}  # by the number of cards
_Z_FOR_95_PERCENT = NormalDist().inv_cdf(0.975)


def score(
    solver: str, cards: int, settings: Settings, sample: int = SAMPLED_GAMES
) -> dict[str, Any]:
    """Exact, or for a solver that plays at random, an estimate from `sample` games."""
    bound = strategy.recorded_bound(cards)
    if (found := _tally(solver, cards, settings)) is None:
        return estimate(solver, cards, sample, settings) | {"lower_bound": bound, "optimal": False}
    tally = _in_order(found)
    answers, total = sum(tally.values()), sum(taken * count for taken, count in tally.items())
    return {
        "answers": answers,
        "total": total,
        "mean": total / answers,
        "worst": max(tally),
        "distribution": tally,
        "lower_bound": bound,
        "optimal": total == bound,
    }


def _tally(solver: str, cards: int, settings: Settings) -> dict[str, int] | None:
    """How many answers take each number of guesses, or None if the solver plays at random."""
    if isinstance(job := _saved(settings).get("job"), dict) and job.get("name") == _SAMPLED_JOB:
        return None
    with games.connect("guess", solver, settings) as connection:
        opening = connection.call(_opening, cards, settings.seed)
    try:
        return _walk_shards(solver, opening, settings) if opening else None
    except Fault as fault:
        if fault.finding.kind != _RANDOM:
            raise
    if settings.checkpoint:  # it holds this walk, which is void, and the sample needs its place
        Path(settings.checkpoint).resolve().unlink(missing_ok=True)
    return None


def _walk_shards(solver: str, opening: Hand, settings: Settings) -> dict[str, int]:
    cards = len(opening)
    run = partial(
        games.map_shards,
        "guess",
        [solver],
        settings=settings,
        name="score",
        parameters={"opening": opening},
    )
    if cards not in _ANSWERS_A_SHARD or _has_feedback_shards(settings):
        return run(_score_feedbacks, opening, settings.seed, shards=FEEDBACK_SHARDS)
    shards = Shards(range(comb(len(DECK), cards)), _ANSWERS_A_SHARD[cards])
    found = run(_score_range, opening, shards, settings.seed, shards=len(shards))
    # Neighbouring shards ask for some of the same guesses. If those differ, then some answers are
    # played twice and others never, which shows in how often each card came up.
    if found.pop("masks") != mask_of(DECK) * comb(len(DECK) - 1, cards - 1):
        said = f"{solver} chose different guesses after the same rounds."
        raise Fault(Finding("unrepeatable", f"{said} {ADVICE}"))
    return found


def _has_feedback_shards(settings: Settings) -> bool:
    """Whether an earlier release began the checkpoint."""
    saved = _saved(settings)
    return saved.get("testbed_checkpoint") == 1 or saved.get("shards") == FEEDBACK_SHARDS


def _saved(settings: Settings) -> dict[str, Any]:
    """What the checkpoint holds, if anything. `map_shards` reports a file that is bad."""
    if not (settings.checkpoint and (path := Path(settings.checkpoint)).is_file()):
        return {}
    try:
        return dict(json.loads(games.read_text(path, limit_mb=1)))
    except (InputError, ValueError, RecursionError, TypeError):
        return {}


def _opening(solver: LoadedPlugin, cards: int, seed: int) -> Hand | None:
    """The solver's first guess, or None if that depends on the seed.

    Raises a Fault if the trial games show randomness that no seed controls.
    """
    rng = random.Random(seed)
    for _ in range(_TRIAL_GAMES):
        play_twice(solver, as_hand(rng.sample(DECK, cards)), (), seed)
    ask = partial(next_guess, solver, cards, ())
    return unless_random(solver, ask, seed, other_seeds=_SEEDS_FOR_THE_OPENING)


def _score_feedbacks(
    solvers: Sequence[LoadedPlugin], shard: int, opening: Hand, seed: int
) -> dict[str, int]:
    walk = partial(walk_feedbacks, solvers[0], opening, shard)
    return Counter(str(taken) for _, taken in _repeatable(solvers[0], walk, seed, shard))


def _score_range(
    solvers: Sequence[LoadedPlugin], shard: int, opening: Hand, shards: Shards, seed: int
) -> dict[str, int]:
    found: Counter[str] = Counter()
    walk = partial(walk_range, solvers[0], opening, shards[shard])
    for answer, taken in _repeatable(solvers[0], walk, seed, shard):
        found[str(taken)] += 1
        found["masks"] += mask_of(answer)
    return found


def _repeatable(
    solver: LoadedPlugin, walk: Callable[[], Iterator[tuple[Hand, int]]], seed: int, shard: int
) -> list[tuple[Hand, int]]:
    if (walked := unless_random(solver, lambda: list(walk()), seed, shard)) is None:
        raise Fault(Finding(_RANDOM, f"{solver.name} plays at random."))
    return walked


def estimate(solver: str, cards: int, count: int, settings: Settings) -> dict[str, Any]:
    """Each game has its own answer and seed. Games that shared the solver's guesses, as they do in
    an exact score, would share its luck too, and the interval would be too narrow."""
    shards = Shards(range(count), _GAMES_A_SHARD[cards])
    found = games.map_shards(
        "guess",
        [solver],
        _play_games,
        cards,
        shards,
        settings.seed,
        shards=len(shards),
        settings=settings,
        name=_SAMPLED_JOB,
        parameters={"cards": cards, "games": count},
    )
    tally = _in_order(found)
    mean = sum(taken * times for taken, times in tally.items()) / count
    variance = sum((taken - mean) ** 2 * times for taken, times in tally.items()) / (count - 1)
    # If every game took as long, rarer lengths may still exist. Allow for one game that differs.
    reach = _Z_FOR_95_PERCENT * sqrt(max(variance, 1 / count) / count)
    answers = comb(len(DECK), cards)
    return {
        "answers": answers,
        "total": round(mean * answers),
        "mean": mean,
        "worst": max(tally),
        "distribution": tally,
        "games": count,
        "seed": settings.seed,
        "interval": [mean - reach, mean + reach],
    }


def _in_order(found: dict[str, int]) -> dict[int, int]:
    """A tally of guesses as JSON holds it, with numbers for keys and no gaps."""
    return {taken: found.get(str(taken), 0) for taken in range(1, max(map(int, found)) + 1)}


def _play_games(
    solvers: Sequence[LoadedPlugin], shard: int, cards: int, shards: Shards, seed: int
) -> dict[str, int]:
    (solver,) = solvers
    found: Counter[str] = Counter()
    for number in shards[shard]:
        answer = as_hand(random.Random(f"answer {seed} {number}").sample(DECK, cards))
        if number == shards[shard][0]:
            play_twice(solver, answer, (), seed)
        seed_solver(solver, seed, number)
        found[str(len(play(solver, answer)))] += 1
    return found
