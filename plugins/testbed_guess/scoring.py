"""A solver's guesses over all answers, as a long job."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import comb
from pathlib import Path
from typing import Any

from testbed import InputError, Settings, games
from testbed.games import DECK, Fault, Finding, LoadedPlugin, Shards
from testbed_guess import book
from testbed_guess.hands import mask_of
from testbed_guess.refereeing import (
    FEEDBACK_SHARDS,
    changed_its_mind,
    next_guess,
    walk_feedbacks,
    walk_range,
)
from testbed_guess.rules import Hand

#: By the number of cards. Above three, one feedback may have too many answers for one shard.
_ANSWERS_A_SHARD = {4: 2_000, 5: 20_000, 6: 20_000}


def score(solver: str, cards: int, settings: Settings) -> dict[str, Any]:
    found = _tally(solver, cards, settings)
    tally = {taken: found.get(str(taken), 0) for taken in range(1, max(map(int, found)) + 1)}
    answers, total = sum(tally.values()), sum(taken * count for taken, count in tally.items())
    bound = book.lower_bound(cards)
    return {
        "answers": answers,
        "total": total,
        "mean": total / answers,
        "worst": max(tally),
        "distribution": tally,
        "lower_bound": bound,
        "optimal": total == bound,
    }


def _tally(solver: str, cards: int, settings: Settings) -> dict[str, int]:
    """How many answers take each number of guesses."""
    with games.connect("guess", solver, settings) as connection:
        opening = connection.call(_opening, cards)
    run = partial(
        games.map_shards,
        "guess",
        [solver],
        settings=settings,
        name="score",
        parameters={"opening": opening},
    )
    if cards not in _ANSWERS_A_SHARD or _has_feedback_shards(settings):
        return run(_score_feedbacks, opening, shards=FEEDBACK_SHARDS)
    shards = Shards(range(comb(len(DECK), cards)), _ANSWERS_A_SHARD[cards])
    found = run(_score_range, opening, shards, shards=len(shards))
    # Neighbouring shards ask for some of the same guesses. If those differ, then some answers are
    # played twice and others never, which shows in how often each card came up.
    if found.pop("masks") != mask_of(DECK) * comb(len(DECK) - 1, cards - 1):
        said = f"{solver} chose different guesses after the same rounds."
        raise Fault(Finding("unrepeatable", f"{said} Seed any randomness from the rounds."))
    return found


def _has_feedback_shards(settings: Settings) -> bool:
    """Whether an earlier release began the checkpoint. `map_shards` reports a file that is bad."""
    if not (settings.checkpoint and (path := Path(settings.checkpoint)).is_file()):
        return False
    try:
        saved = json.loads(games.read_text(path, limit_mb=1))
        return bool(saved["testbed_checkpoint"] == 1 or saved["shards"] == FEEDBACK_SHARDS)
    except (InputError, ValueError, RecursionError, KeyError, TypeError):
        return False


def _opening(solver: LoadedPlugin, cards: int) -> Hand:
    """A solver that plays at random has no score. Most give themselves away at once."""
    first = next_guess(solver, cards, ())
    for _ in range(2):
        if (again := next_guess(solver, cards, ())) != first:
            raise changed_its_mind(solver, (), first, again)
    return first


def _score_feedbacks(solvers: Sequence[LoadedPlugin], shard: int, opening: Hand) -> dict[str, int]:
    return Counter(str(taken) for _, taken in walk_feedbacks(solvers[0], opening, shard))


def _score_range(
    solvers: Sequence[LoadedPlugin], shard: int, opening: Hand, shards: Shards
) -> dict[str, int]:
    found: Counter[str] = Counter()
    for answer, taken in walk_range(solvers[0], opening, shards[shard]):
        found[str(taken)] += 1
        found["masks"] += mask_of(answer)
    return found
