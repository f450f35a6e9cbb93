"""Many deals at once: a survey's win rate, and the greedy player's experiment in batches."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from statistics import fmean, pvariance
from typing import Any

from testbed import Settings, games
from testbed.games import DECK, LoadedPlugin, Shards
from testbed_eightoff.hookspecs import Limits
from testbed_eightoff.refereeing import decide, numbered_puzzle, random_puzzle

GAMES_PER_BATCH = 100

_LARGEST_SHARD = 2000


def survey(
    solver: str, numbers: range, seed: int | None, limits: Limits, settings: Settings
) -> dict[str, Any]:
    """Play the deals with these numbers. With a seed, they are random deals made from it."""
    games_played, shards = len(numbers), Shards(numbers, _LARGEST_SHARD)
    total = games.map_shards(
        "eightoff",
        [solver],
        _survey,
        shards,
        seed,
        limits,
        shards=len(shards),
        settings=settings,
        name="survey",
        parameters={
            "start": numbers.start,
            "stop": numbers.stop,
            "shuffle_seed": seed,
            **asdict(limits),
        },
    )
    scores = [total["scores"].get(str(score), 0) for score in range(len(DECK) + 1)]
    won = scores[len(DECK)]
    result = {
        "games": games_played,
        "won": won,
        "unsolvable": total["unsolvable"],
        "gave_up": total["gave_up"],
        "mean_score": sum(score * count for score, count in enumerate(scores)) / games_played,
        "win_rate": won / games_played,
        "interval": games.wilson_interval(won, games_played),
        "mean_moves": total["moves"] / won if won else None,
        "scores": scores,
    }
    if "shortest" in total or "unproved" in total:  # the solver gives lower bounds
        lengths = total.get("shortest", {})
        result["shortest"] = {length: lengths[length] for length in sorted(lengths, key=int)}
        result["unproved"] = total.get("unproved", [])
    return result


def experiment(solver: str, batches: int, limits: Limits, settings: Settings) -> dict[str, Any]:
    """The variance is that of the batches' wins, taken as a population."""
    rows = games.map_shards(
        "eightoff",
        [solver],
        _experiment,
        settings.seed,
        limits,
        shards=batches,
        settings=settings,
        name="experiment",
        parameters=asdict(limits),
    )
    wins = [row["wins"] for row in rows]
    return {
        "batches": rows,
        "mean": fmean(wins),
        "variance": float(pvariance(wins)),
        "standard_deviation": math.sqrt(pvariance(wins)),
        "mean_score": fmean(row["mean_score"] for row in rows),
    }


def _survey(
    solvers: Sequence[LoadedPlugin], shard: int, shards: Shards, seed: int | None, limits: Limits
) -> dict[str, Any]:
    return _tally(solvers[0], shards[shard], seed, limits)


def _experiment(
    solvers: Sequence[LoadedPlugin], batch: int, seed: int, limits: Limits
) -> list[dict[str, Any]]:
    first = batch * GAMES_PER_BATCH + 1
    scores = _tally(solvers[0], range(first, first + GAMES_PER_BATCH), seed, limits)["scores"]
    return [{"wins": scores[len(DECK)], "mean_score": fmean(scores.elements())}]


def _tally(
    solver: LoadedPlugin, numbers: range, seed: int | None, limits: Limits
) -> dict[str, Any]:
    tally: dict[str, Any] = {"scores": Counter(), "moves": 0, "unsolvable": [], "gave_up": []}
    for number in numbers:
        puzzle = numbered_puzzle(number) if seed is None else random_puzzle(seed, number)
        outcome, score = decide(solver, puzzle, limits)
        tally["scores"][score] += 1
        if outcome.verdict == "solved":
            tally["moves"] += len(outcome.moves)
            if outcome.lower_bound == len(outcome.moves):
                tally.setdefault("shortest", Counter())[outcome.lower_bound] += 1
            elif outcome.lower_bound is not None:
                tally.setdefault("unproved", []).append(number)
        else:
            tally[outcome.verdict].append(number)
    return tally
